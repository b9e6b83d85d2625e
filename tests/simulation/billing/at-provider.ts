import { oneOf } from '../history.ts';

/** A command that acts on one of the things that `find` gives for a writer's customers, if there are any. */
export const command = (weight, find, act, essential = false) => ({
  weight,
  essential,
  plan(stage, { person: { writer } }, pick) {
    const target = oneOf(
      stage.auditor.customersOf(writer).flatMap((customer) => find(customer, writer)),
      pick,
    );
    return (
      target &&
      (() => void stage.atProvider((sandbox) => act(sandbox, target, { stage, writer, pick: pick >> 4 }), writer))
    );
  },
});

export const running =
  (applies = (_subscription) => true) =>
  ({ subscriptions }) =>
    subscriptions.filter((each) => each.running && applies(each));

/** The customer, if it has such a subscription. */
export const subscriber = (applies?) => (customer) => (running(applies)(customer).length > 0 ? [customer] : []);

/** Those of the latest few charges that can still be refunded or disputed. */
export const reversible =
  (chargesOf) =>
  (customer, { deletion }) =>
    chargesOf(customer)
      .slice(-3)
      .filter((charge) => !deletion && charge?.kept && charge.disputes.every(({ status }) => status === 'won'));

export const forPacks = ({ packs }) => packs;

export const forPro = ({ invoices }) =>
  invoices.filter(({ subscriptionId }) => subscriptionId).map(({ charge }) => charge);

/** All that is left of a payment, a cent of it, or any part. */
export function centsOf({ cents, refundedCents }, pick) {
  const left = cents - refundedCents;
  return oneOf([left, left, 1, 1 + ((pick >> 2) % left)], pick);
}
