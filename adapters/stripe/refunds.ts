import type Stripe from 'stripe';
import type { PaymentRefund, RefundOutcome, RefundRequest } from '#ports/server/provider-records.ts';
import { emptyIfDeleted, isDeleted } from './deleted-customers.ts';
import { hasStripeCode, isRefusal } from './errors.ts';
import { everyPage, idOf, PAGE, toDate, toSeconds } from './objects.ts';

const REFUSALS = ['charge_disputed', 'refund_disputed_payment', 'charge_not_refundable'];

/** A whole refund cannot happen twice, so it needs no key of its own, which would replay a failure for a day. */
export async function refundRest(
  stripe: Stripe,
  charge: Stripe.Charge,
  reason: 'duplicate' | 'requested_by_customer',
): Promise<void> {
  try {
    await stripe.refunds.create({ charge: charge.id, reason });
  } catch (error) {
    if (!hasStripeCode(error, 'charge_already_refunded', ...REFUSALS)) throw error;
  }
}

export async function refundSince(stripe: Stripe, customer: string, since: Date): Promise<void> {
  const list = everyPage(stripe.charges.list({ customer, created: { gt: toSeconds(since) }, ...PAGE }));
  for (const charge of await emptyIfDeleted(stripe, customer, list)) {
    if (charge.status === 'succeeded') await refundRest(stripe, charge, 'requested_by_customer');
  }
}

const OUTCOMES = { succeeded: 'refunded', pending: 'pending', failed: 'refused' } as const;

/** Stripe has two words for a refund that has not arrived yet: `pending` and `requires_action`. */
function statusOf(status: Stripe.Refund['status']): PaymentRefund['status'] {
  if (status === 'succeeded') return 'succeeded';
  return status === 'failed' || status === 'canceled' ? 'failed' : 'pending';
}

async function describeRefund(stripe: Stripe, refund: Stripe.Refund): Promise<PaymentRefund> {
  const { id, amount, status, created, failure_balance_transaction: reversal } = refund;
  const described = { id, amountCents: amount, status: statusOf(status), at: toDate(created) };
  if (described.status !== 'failed') return described;
  // One that never left has nothing to reverse.
  const failure = reversal ? await stripe.balanceTransactions.retrieve(idOf(reversal)) : refund;
  return { ...described, failedAt: toDate(failure.created) };
}

/** Of a charge that was fetched with its refunds expanded, which brings the newest ten. */
export async function refundsOf(stripe: Stripe, { id: charge, refunds }: Stripe.Charge): Promise<PaymentRefund[]> {
  const all = refunds?.has_more ? await everyPage(stripe.refunds.list({ charge, ...PAGE })) : (refunds?.data ?? []);
  return Promise.all(all.toReversed().map((refund) => describeRefund(stripe, refund)));
}

export async function refundUpTo(
  stripe: Stripe,
  id: string,
  totalCents: number,
  request?: RefundRequest,
): Promise<RefundOutcome> {
  const charge = await stripe.charges.retrieve(id, { expand: ['refunds'] });
  const wanted = Math.min(totalCents, charge.amount);
  if (charge.amount_refunded >= wanted) return 'refunded-before';
  const refunds = await refundsOf(stripe, charge);
  // The bank has sent a refund back, and may well send the next one back too. A person decides whether to try.
  if (refunds.filter(({ status }) => status === 'failed').length > (request?.knownFailures ?? 0)) return 'refused';
  try {
    const { lastResponse, status } = await stripe.refunds.create(
      { charge: id, amount: wanted - charge.amount_refunded, reason: request ? 'requested_by_customer' : 'duplicate' },
      // Callers that saw the same refunds share a key, so only one of them adds to those.
      { idempotencyKey: `refund/${id}/after-${refunds.length}` },
    );
    if (lastResponse.headers['idempotent-replayed'] === 'true') return 'refunded-before';
    return OUTCOMES[statusOf(status)];
  } catch (error) {
    if (hasStripeCode(error, ...REFUSALS)) return 'refused';
    if (isRefusal(error) && (await stripe.charges.retrieve(id)).amount_refunded >= wanted) return 'refunded-before';
    throw error;
  }
}

export async function restoreBalanceUpTo(stripe: Stripe, subscriptionId: string, totalCents: number): Promise<void> {
  const { customer, currency } = await stripe.subscriptions.retrieve(subscriptionId);
  const customerId = idOf(customer);
  if (await isDeleted(stripe, customerId)) return;
  const all = await everyPage(stripe.customers.listBalanceTransactions(customerId, PAGE));
  const earlier = all.filter(({ metadata }) => metadata?.restored_for === subscriptionId);
  // A credit is a negative amount.
  const amount = earlier.reduce((rest, each) => rest - each.amount, -totalCents);
  if (amount >= 0) return;
  await stripe.customers.createBalanceTransaction(
    customerId,
    { amount, currency, description: 'Given back after a withdrawal', metadata: { restored_for: subscriptionId } },
    { idempotencyKey: `balance/${subscriptionId}/after-${earlier.length}` },
  );
}
