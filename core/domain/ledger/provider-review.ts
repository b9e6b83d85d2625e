import type { Subscription } from '#ports/records/account.ts';
import type { ProviderSubscription } from '#ports/server/payments.ts';
import { graceEnd, proUntil } from './allowance.ts';
import type { Granting } from './subscription.ts';

export interface Review {
  granting: Granting | null;
  /** Second subscriptions, to be refunded and ended. */
  duplicateIds: string[];
  /** Unpaid past the grace period, and to be ended so that the provider stops trying the card. */
  unpaid: Subscription[];
}

function runningCopy({ status, paidThrough, checkout, ...terms }: ProviderSubscription) {
  const { id, cycle, nextCycle, amountCents, currency, startedAt, periodStart, periodEnd, cancelAt } = terms;
  if (status === 'ended' || status === 'incomplete' || paidThrough === null) return [];
  const subscription: Subscription = {
    id,
    cycle,
    nextCycle,
    amountCents,
    currency,
    startedAt,
    periodStart,
    periodEnd,
    cancelAt,
    paidThrough,
    paymentFailed: status === 'past_due',
    nextCharge: terms.nextCharge ?? null,
    openRenewal: terms.openRenewal
      ? { amountCents: terms.openRenewal.amountCents, needsConfirmation: terms.openRenewal.needsConfirmation }
      : null,
  };
  return [{ subscription, checkoutSessionId: checkout?.sessionId ?? null }];
}

/**
 * Sorts a user's subscriptions into the one that counts and those that need correcting.
 * A known duplicate never counts again: its refund may already have been paid.
 */
export function reviewSubscriptions(all: ProviderSubscription[], knownDuplicateIds: string[], at: Date): Review {
  const running = all
    .filter(({ id }) => !knownDuplicateIds.includes(id))
    .flatMap(runningCopy)
    .toSorted((a, b) => a.subscription.startedAt.getTime() - b.subscription.startedAt.getTime());
  const [oldest, ...others] = running.filter(({ subscription }) => at < proUntil(subscription));
  const duplicateIds = [...knownDuplicateIds, ...others.map(({ subscription }) => subscription.id)];
  const unpaid = running
    .map(({ subscription }) => subscription)
    .filter((each) => at >= (each.paymentFailed ? proUntil(each) : graceEnd(each.paidThrough)));
  return { granting: oldest ? { ...oldest, duplicateIds } : null, duplicateIds, unpaid };
}
