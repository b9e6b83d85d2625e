import type { Account, OnHold, Subscription } from '#ports/records/account.ts';
import type { ProviderSubscription } from '#ports/server/payments.ts';
import type { Payment } from '#ports/server/provider-records.ts';
import { addMonths } from '../calendar.ts';
import { graceEnd, nextRefill, proUntil, refilledIfPaid } from './allowance.ts';
import { isCoveredSoFar, onceRefunded, paidTwice, refundsForDoubledTime, type Refund } from './paid-twice.ts';
import { copyOf, lateCharge, standingOf, type Standing } from './standing.ts';
import type { Granting } from './subscription.ts';

export interface Review {
  granting: Granting | null;
  onHold: OnHold | null;
  /** Second subscriptions, to be refunded in full and ended. */
  duplicateIds: string[];
  /** To be ended unless they have been paid meanwhile, so that the provider stops trying the card. */
  unpaid: Subscription[];
  /** To be ended at once. What they are owed is in `refunds`, now or once they have ended. */
  endIds: string[];
  /** Their failed renewal has not been tried on the card that was chosen last. */
  retryIds: string[];
  refunds: Refund[];
  /** Those whose end has been seen, and whose time that was paid twice by then has been given back. */
  settledIds: string[];
}

interface Context {
  payments: Payment[];
  settledIds: string[];
  /** Those that an earlier sync decided on. */
  refunds: (Refund & { asked: boolean })[];
  account?: Account;
}

const idsOf = (subscriptions: ProviderSubscription[]) => subscriptions.map(({ id }) => id);

const isOurs = ({ checkout, oddities }: ProviderSubscription) => checkout || !oddities.includes('other-product');

const isOrdinary = ({ oddities }: ProviderSubscription) => oddities.length === 0;

/** Paid for, or about to be charged. */
const isSound = ({ status, hold, paidThrough }: ProviderSubscription, at: Date) =>
  (paidThrough !== null && at < paidThrough) || (status === 'active' && !hold);

export const inFull = ({ id, amountCents }: Payment): Refund => ({ paymentId: id, totalCents: amountCents });

/** The late charge whose refund ended its Pro, and each renewal that came before it was ended at the provider. */
function paymentsSinceRefund({ paidPeriods }: ProviderSubscription, payments: Payment[], refunds: Refund[]): Payment[] {
  const first = paidPeriods.findIndex((period) => refunds.some(({ paymentId }) => paymentId === period.paymentId));
  const periods = first === -1 ? [] : paidPeriods.slice(first);
  return payments.filter(({ id }) => periods.some(({ paymentId }) => paymentId === id));
}

/** The end of a month whose credits another subscription has brought, and which the kept one has not paid for. */
function grantedWithout(kept: ProviderSubscription, at: Date, account?: Account): Date | null {
  const stored = account?.subscription;
  if (!stored || !kept.paidThrough || at >= proUntil(stored)) return null;
  const allowance = refilledIfPaid(account.allowance, stored, at);
  return addMonths(allowance.anchor, allowance.month) >= kept.paidThrough ? nextRefill(allowance) : null;
}

/** Keeps the oldest sound one. A younger one is refunded in full only if that leaves no past time unpaid. */
function keepOne(oldestFirst: ProviderSubscription[], at: Date, account?: Account) {
  const kept = oldestFirst.find((each) => isSound(each, at)) ?? oldestFirst[0];
  if (!kept) return { kept, duplicates: [], surplus: [] };
  const isCovering = isSound(kept, at) && !grantedWithout(kept, at, account);
  const aboutToBePaid = kept.paidThrough && isCovering ? [{ start: kept.paidThrough, end: at }] : [];
  const cover = [...kept.paidPeriods, ...aboutToBePaid];
  const others = oldestFirst.filter((each) => each !== kept && isOrdinary(each));
  const duplicates = others.filter((each) => each.startedAt >= kept.startedAt && isCoveredSoFar(each, cover, at));
  return { kept, duplicates, surplus: others.filter((each) => !duplicates.includes(each)) };
}

function holdOf(source: ProviderSubscription, account?: Account): OnHold {
  const { id, paymentFailed, periodStart, openRenewal } = copyOf(source);
  const known = account?.onHold?.subscriptionId === id ? account.onHold.reason : null;
  const failedRenewal = { payBy: graceEnd(periodStart), needsConfirmation: openRenewal?.needsConfirmation ?? false };
  return { subscriptionId: id, reason: source.hold ?? known ?? 'unknown', ...(paymentFailed && { failedRenewal }) };
}

/**
 * Sorts a user's subscriptions into the one that counts and those that need correcting.
 * A known duplicate never counts again: its refund may already have been paid.
 */
export function reviewSubscriptions(
  all: ProviderSubscription[],
  knownDuplicateIds: string[],
  at: Date,
  { payments, settledIds, refunds, account }: Context,
): Review {
  const ours = all
    .filter((each) => isOurs(each) && !knownDuplicateIds.includes(each.id))
    .toSorted((a, b) => a.startedAt.getTime() - b.startedAt.getTime());
  // Renewing cannot save a subscription whose late charge is being refunded: the refund may already be on its way.
  const forfeited = (each: ProviderSubscription) =>
    settledIds.includes(each.id) ? [] : paymentsSinceRefund(each, payments, refunds);
  const isRefunded = (each: ProviderSubscription) => each.status !== 'ended' && forfeited(each).length > 0;
  const those = (standing: Standing) =>
    ours.filter((each) => (isRefunded(each) ? 'revoked' : standingOf(each, at, payments, account)) === standing);
  const { kept, duplicates, surplus } = keepOne(those('pro'), at, account);
  const successor = kept && { id: kept.id, from: grantedWithout(kept, at, account) ?? at, isSound: isSound(kept, at) };
  const [held] = kept ? [] : those('on-hold');
  const duplicateIds = [...knownDuplicateIds, ...idsOf(duplicates)];
  const endIds = idsOf([...those('revoked'), ...surplus]);
  const ordinary = ours.filter((each) => isOrdinary(each) && !duplicateIds.includes(each.id));
  const unsettled = ordinary.filter(({ id }) => !settledIds.includes(id));
  const lateCharges = [
    ...those('revoked').flatMap((each) => (isRefunded(each) ? [] : (lateCharge(each, payments, account) ?? []))),
    ...ours.flatMap(forfeited).map(inFull),
  ];
  // Money that is about to go back pays for no time that another subscription could be refunded for.
  const afterRefunds = onceRefunded(payments, [...lateCharges, ...refunds.filter(({ asked }) => !asked)]);
  const worthRetrying = (each: ProviderSubscription) => {
    const { id, paymentFailed, cancelAt } = copyOf(each);
    return (
      paymentFailed && !cancelAt && each.openRenewal?.hasUntriedCard && (kept ? each === kept : !endIds.includes(id))
    );
  };
  return {
    granting: kept
      ? {
          subscription: copyOf(kept),
          checkoutSessionId: kept.checkout?.sessionId ?? null,
          replacesIds: [...duplicateIds, ...idsOf(unsettled.filter((each) => paidTwice(each, kept)))],
          paidPeriods: kept.paidPeriods,
        }
      : null,
    onHold: held ? holdOf(held, account) : null,
    duplicateIds,
    unpaid: those('unpaid').map(copyOf),
    endIds,
    retryIds: idsOf(ours.filter(worthRetrying)),
    refunds: [
      ...payments
        .filter(({ subscriptionId }) => subscriptionId !== null && duplicateIds.includes(subscriptionId))
        .map(inFull),
      ...lateCharges,
      ...refundsForDoubledTime(ordinary, settledIds, afterRefunds, successor),
    ],
    settledIds: [
      ...new Set([...settledIds, ...duplicateIds, ...idsOf(ours.filter(({ status }) => status === 'ended'))]),
    ],
  };
}
