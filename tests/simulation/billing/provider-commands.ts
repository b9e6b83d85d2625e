import { oneOf } from '../history.ts';

/** Acts on one of the things that `find` gives for a writer's customers, if there are any. */
const command = (weight, find, act, essential = false) => ({
  weight,
  essential,
  plan(stage, { person: { writer } }, pick) {
    const target = oneOf(
      stage.auditor.customersOf(writer).flatMap((customer) => find(customer, writer)),
      pick,
    );
    return target && (() => stage.atProvider((sandbox) => act(sandbox, target, { stage, writer, pick: pick >> 4 })));
  },
});

const openCheckouts = ({ checkouts }, { checkoutsShown }) =>
  checkouts.filter(({ id, status }) => status === 'open' && checkoutsShown.has(id));
const pendingCheckouts = ({ checkouts }) => checkouts.filter(({ payment }) => payment === 'pending');
const running = ({ subscriptions }) => subscriptions.filter((each) => each.running);
const subscriber = (applies) => (customer) => (running(customer).length > 0 && applies(customer) ? [customer] : []);

const reversiblePacks = ({ packs }, writer) =>
  packs.filter(({ kept, disputes }) => !writer.deletion && kept && disputes.every(({ status }) => status === 'won'));

/** All that is left of a payment, a cent of it, or any part. */
function centsOf({ cents, refundedCents }, pick) {
  const left = cents - refundedCents;
  return oneOf([left, left, 1, 1 + ((pick >> 2) % left)], pick);
}

export const providerCommands = {
  pay: command(40, openCheckouts, (sandbox, { id }) => sandbox.payCheckout(id), true),
  'pay by a method that settles later': command(16, openCheckouts, (sandbox, { id }) =>
    sandbox.payCheckout(id, { settleLater: true }),
  ),
  'settle a payment': command(30, pendingCheckouts, (sandbox, { id }, { pick }) =>
    sandbox.settleCheckout(id, pick % 4 === 0 ? 'failed' : 'paid'),
  ),

  'cancel in the portal': command(
    2,
    (customer) => running(customer).filter(({ cancelAt }) => !cancelAt),
    (sandbox, { id }) => sandbox.cancelInPortal(id),
  ),
  'renew in the portal': command(
    8,
    (customer) => running(customer).filter(({ cancelAt }) => cancelAt),
    (sandbox, { id }, { stage }) => {
      sandbox.renewInPortal(id);
      stage.auditor.noteRenewal(id);
    },
  ),
  'fail the card': command(
    4,
    subscriber(({ cardDeclines }) => !cardDeclines),
    (sandbox, { id }) => sandbox.failNextRenewal(id),
  ),
  'update the card': command(
    20,
    subscriber((customer) => running(customer).some(({ failed }) => failed)),
    (sandbox, { id }) => sandbox.updateCard(id),
  ),

  'refund a pack': command(5, reversiblePacks, (sandbox, pack, { pick }) =>
    sandbox.refund(pack.id, centsOf(pack, pick)),
  ),
  'dispute a pack': command(5, reversiblePacks, (sandbox, pack, { pick }) =>
    sandbox.openDispute(pack.id, centsOf(pack, pick)),
  ),
  'close a dispute': command(
    16,
    ({ packs }) => packs.flatMap(({ disputes }) => disputes).filter(({ status }) => status === 'open'),
    (sandbox, { id }, { pick }) => sandbox.closeDispute(id, pick % 4 === 0 ? 'lost' : 'won'),
  ),
  'delete the customer in the dashboard': command(
    1,
    (customer) => (customer.deleted || customer.charges.length === 0 ? [] : [customer]),
    (sandbox, { id, subscriptions }, { writer }) => {
      for (const each of subscriptions) if (each.endedAt === null) writer.endedInDashboard.add(each.id);
      sandbox.deleteCustomer(id);
    },
  ),
};
