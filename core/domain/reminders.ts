import type { Account, Subscription } from '#ports/records/account.ts';
import { addDays, addMonths, earliest, monthsSince } from './calendar.ts';
import { nextRefill, proUntil } from './ledger/allowance.ts';
import { refilledEarly } from './ledger/wrong-clock.ts';
import { ANNUAL_NOTICE_DAYS } from './plans.ts';
import { nextListCents } from './promotions.ts';

const TRIAL_NOTICE_DAYS = 3;
/** California asks for 3 to 21. */
export const DISCOUNT_NOTICE_DAYS = 7;

/** A mail that the calendar causes. `fact` names it, so that it goes out once. */
export type Reminder = { fact: string; dueAt: Date } & (
  | { kind: 'trial-ending'; endsAt: Date }
  | { kind: 'annual-renewal' | 'discount-ending' | 'anniversary'; subscription: Subscription }
);

function anniversary(subscription: Subscription, years: number): Reminder {
  const dueAt = addMonths(subscription.startedAt, 12 * years);
  return { kind: 'anniversary', fact: `year-${subscription.id}-${years}`, dueAt, subscription };
}

/** All of it, or a part, as when one of two coupons runs out. */
function losesDiscount(subscription: Subscription): boolean {
  const { discountedCents = null, nextCharge, nextCycle } = subscription;
  if (discountedCents === null || !nextCharge) return false;
  return nextCycle ? nextCharge.amountCents >= nextListCents(subscription) : nextCharge.amountCents > discountedCents;
}

/** The reminders that apply to an account that is up to date: those due by now, and the next to come. */
export function remindersFor({ allowance, trialEndsAt, subscription }: Account, now: Date): Reminder[] {
  if (allowance.tier === 'trial' && trialEndsAt) {
    const dueAt = addDays(trialEndsAt, -TRIAL_NOTICE_DAYS);
    return [{ kind: 'trial-ending', fact: 'trial-ending', dueAt, endsAt: trialEndsAt }];
  }
  if (!subscription || subscription.cancelAt) return [];
  const { id, cycle, startedAt, periodEnd } = subscription;
  const beforeRenewal = (kind: 'annual-renewal' | 'discount-ending', name: string, days: number): Reminder[] =>
    now < periodEnd
      ? [{ kind, fact: `${name}-${id}-${periodEnd.getTime()}`, dueAt: addDays(periodEnd, -days), subscription }]
      : [];
  const discount = losesDiscount(subscription)
    ? beforeRenewal('discount-ending', 'discount', DISCOUNT_NOTICE_DAYS)
    : [];
  if (cycle === 'annual') return [...beforeRenewal('annual-renewal', 'renewal', ANNUAL_NOTICE_DAYS), ...discount];
  const years = Math.floor(monthsSince(startedAt, now) / 12);
  return [...[years, years + 1].filter((year) => year > 0).map((year) => anniversary(subscription, year)), ...discount];
}

/** Whether the account may be wrong until the provider is asked. If not, time alone can bring it up to date. */
export function needsProvider(
  { subscription, lapsedPro, onHold, allowance, billingNotes }: Account,
  now: Date,
): boolean {
  if (lapsedPro?.unconfirmed || onHold || refilledEarly(allowance, now)) return true;
  // No webhook finds this account when the dispute of a deleted one is won on appeal.
  if (billingNotes?.disputed) return true;
  return subscription !== null && now >= earliest(subscription.paidThrough, subscription.cancelAt);
}

/** The next moment at which time alone changes the account or causes a mail. */
export function nextAppointment(account: Account, now: Date): Date {
  const { allowance, trialEndsAt, subscription } = account;
  const moments = [
    nextRefill(allowance),
    trialEndsAt,
    subscription && proUntil(subscription),
    ...remindersFor(account, now).map(({ dueAt }) => dueAt),
  ];
  return earliest(addMonths(now, 1), ...moments.filter((moment) => moment && moment > now));
}
