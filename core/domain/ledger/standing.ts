import type { Account, Subscription } from '#ports/records/account.ts';
import type { ProviderSubscription } from '#ports/server/payments.ts';
import type { Payment } from '#ports/server/provider-records.ts';
import { sameData } from '../same-data.ts';
import { graceEnd, proUntil } from './allowance.ts';
import { isChargedBack } from './disputes.ts';
import type { Refund } from './paid-twice.ts';

/**
 * - `pro`: paid for, or within the grace.
 * - `unpaid`: to be ended unless a payment has come, since it is out of grace or was cancelled before its charge.
 * - `revoked`: to be ended although paid, for a lost dispute or a charge that came after the cancellation.
 * - `on-hold`: unpaid for any other reason, and left alone.
 */
export type Standing = 'pro' | 'unpaid' | 'revoked' | 'on-hold' | 'over';

/** What the account stores of a subscription. */
export function copyOf(source: ProviderSubscription): Subscription {
  const { id, cycle, nextCycle, amountCents, currency, startedAt, periodStart, periodEnd, cancelAt } = source;
  const paymentFailed = source.status === 'past_due' && !source.hold;
  const open = paymentFailed ? source.openRenewal : null;
  return {
    id,
    paymentFailed,
    cycle,
    nextCycle,
    ...(source.nextAmountCents && { nextAmountCents: source.nextAmountCents }),
    amountCents,
    currency,
    startedAt,
    periodStart,
    periodEnd,
    paidThrough: source.paidThrough ?? startedAt,
    // With a later date it still renews, so that cancellation counts from its own period on.
    cancelAt: cancelAt && cancelAt <= periodEnd ? cancelAt : null,
    nextCharge: source.nextCharge,
    ...(source.discountEndsAt && { discountEndsAt: source.discountEndsAt }),
    discountedCents: source.discountedCents,
    tax: source.tax,
    ...(source.includedTaxShare > 0 && { includedTaxShare: source.includedTaxShare }),
    paused: source.hold === 'paused',
    openRenewal: open ? { amountCents: open.amountCents, needsConfirmation: open.needsConfirmation } : null,
  };
}

/** The refund of a period that was cancelled and then charged all the same. One that the user already has stays theirs. */
export function lateCharge(source: ProviderSubscription, payments: Payment[], account?: Account): Refund | null {
  const period = source.paidPeriods.at(-1);
  const payment = payments.find(({ id }) => id === period?.paymentId);
  const cancelledAt = copyOf(source).cancelAt && source.cancelRequestedAt;
  if (!period || !payment || !cancelledAt || cancelledAt < period.start || payment.paidAt <= cancelledAt) return null;
  // After a restart of the cycle, an earlier payment may be the one that reaches as far.
  const isOnlyOne = source.paidPeriods.filter(({ end }) => sameData(end, period.end)).length === 1;
  const stored = account?.subscription;
  const granted = isOnlyOne && stored?.id === source.id && sameData(stored.paidThrough, period.end);
  return granted ? null : { paymentId: payment.id, totalCents: payment.amountCents };
}

export function standingOf(source: ProviderSubscription, at: Date, payments: Payment[], account?: Account): Standing {
  if (source.status === 'ended' || source.status === 'incomplete') return 'over';
  const chargedBack = payments.some((payment) => payment.subscriptionId === source.id && isChargedBack(payment));
  if (chargedBack || lateCharge(source, payments, account)) return 'revoked';

  const copy = copyOf(source);
  const { cancelAt, paidThrough, paymentFailed, periodStart } = copy;
  if (cancelAt && source.cancelRequestedAt && source.cancelRequestedAt >= paidThrough) return 'unpaid';
  if (source.paidThrough && at < proUntil(copy)) return 'pro';
  if (!paymentFailed) return cancelAt && at >= cancelAt ? 'over' : 'on-hold';
  // The first renewal after a hold gets a grace of its own in which to be paid.
  const justResumed = account?.onHold?.subscriptionId === source.id && at < graceEnd(periodStart);
  return justResumed ? 'on-hold' : 'unpaid';
}
