import * as v from 'valibot';
import type { SandboxPayments } from '#adapters/memory/payments/sandbox-payments.ts';
import { isRunning } from '#adapters/memory/payments/subscriptions.ts';
import { normalizeEmail } from '#core/domain/email.ts';
import { AppError } from '#ports/errors.ts';
import { parseRequest } from '../requests.ts';

const AMOUNT_PROBLEM = 'Expected a whole number of cents.';
const PERCENT_PROBLEM = 'Expected "percentOff" to be a number above 0 and at most 100.';

const email = v.pipe(v.string('Expected an e-mail address.'), v.transform(normalizeEmail));
const Address = v.object({ email }, 'Expected "email".');
const Dispute = v.object(
  { email, outcome: v.picklist(['won', 'lost'], 'Expected "outcome" to be "won" or "lost".') },
  'Expected "email" and "outcome".',
);
const Pause = v.object(
  { email, paused: v.boolean('Expected "paused" to be true or false.') },
  'Expected "email" and "paused".',
);
const Coupon = v.object(
  {
    email,
    percentOff: v.pipe(v.number(PERCENT_PROBLEM), v.gtValue(0, PERCENT_PROBLEM), v.maxValue(100, PERCENT_PROBLEM)),
  },
  'Expected "email" and "percentOff".',
);
const Refund = v.object(
  {
    email,
    chargeId: v.optional(v.string('Expected an id.')),
    amountCents: v.optional(v.pipe(v.number(AMOUNT_PROBLEM), v.integer(AMOUNT_PROBLEM))),
  },
  'Expected "email".',
);

export const subscribers = (payments: SandboxPayments) =>
  payments.customers().flatMap((customer) => {
    const subscription = customer.subscriptions.findLast(isRunning);
    return subscription ? [{ customer, subscription }] : [];
  });

export type Subscriber = ReturnType<typeof subscribers>[number];

function disputeLatestPayment(
  sandbox: SandboxPayments,
  { customer, subscription }: Subscriber,
  outcome: 'won' | 'lost',
) {
  const payment = sandbox
    .listCharges(customer.id)
    .findLast(({ subscriptionId, refundableCents }) => subscriptionId === subscription.id && refundableCents > 0);
  if (!payment) throw new AppError('not-found', 'That subscription has no payment to dispute.');
  sandbox.closeDispute(sandbox.openDispute(payment.id), outcome);
}

/** Newest first for each buyer. */
export const refundablePacks = (payments: SandboxPayments) =>
  payments
    .listCharges()
    .filter((charge) => charge.lookupKey === 'credit-pack' && charge.refundableCents > 0)
    .toReversed();

const onSubscriber =
  <Input extends { email: string }>(
    schema: v.GenericSchema<unknown, Input>,
    act: (sandbox: SandboxPayments, subscriber: Subscriber, input: Input) => void,
  ) =>
  (sandbox: SandboxPayments, input: unknown) => {
    const wanted = parseRequest(schema, input);
    const subscriber = subscribers(sandbox).findLast(({ customer }) => customer.email === wanted.email);
    if (!subscriber) throw new AppError('not-found', 'That address has no subscription.');
    act(sandbox, subscriber, wanted);
  };

/** What the bank or the dashboard does to the customer with an address, by the control's name. */
export const PROVIDER_CONTROLS = new Map<string, (sandbox: SandboxPayments, input: unknown) => void>([
  ['fail-next-renewal', onSubscriber(Address, (sandbox, { customer }) => sandbox.failNextRenewal(customer.id))],
  ['require-confirmation', onSubscriber(Address, (sandbox, { customer }) => sandbox.requireConfirmation(customer.id))],
  [
    'dispute-subscription',
    onSubscriber(Dispute, (sandbox, subscriber, { outcome }) => disputeLatestPayment(sandbox, subscriber, outcome)),
  ],
  [
    'pause-collection',
    onSubscriber(Pause, (sandbox, { subscription }, { paused }) => sandbox.pauseCollection(subscription.id, paused)),
  ],
  ['restart-cycle', onSubscriber(Address, (sandbox, { subscription }) => sandbox.restartCycle(subscription.id))],
  [
    'apply-coupon',
    onSubscriber(Coupon, (sandbox, { subscription }, { percentOff }) =>
      sandbox.applyCoupon(subscription.id, percentOff),
    ),
  ],
  [
    'refund-pack',
    (sandbox, input) => {
      const wanted = parseRequest(Refund, input);
      const pack = refundablePacks(sandbox).find(
        (each) => each.email === wanted.email && each.id === (wanted.chargeId ?? each.id),
      );
      if (!pack) throw new AppError('not-found', 'That address has no pack to refund.');
      sandbox.refund(pack.id, wanted.amountCents);
    },
  ],
]);
