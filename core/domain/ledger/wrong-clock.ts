import type { Allowance } from '#ports/records/account.ts';
import { addMonths, MINUTE_MS, monthsSince } from '../calendar.ts';
import { proUntil, replaceAllowance } from './allowance.ts';
import { amend, runOf, type Decision } from './decision.ts';
import { followProvider } from './subscription.ts';

/** Clocks that are closer than this are both taken to be right. */
const TOLERANCE_MS = 10 * MINUTE_MS;

const isAhead = (date: Date, now: Date): boolean => date.getTime() - now.getTime() > TOLERANCE_MS;

/** Our time, unless the provider's shows it to be wrong. */
export const trustedTime = (ours: Date, providers: Date | null): Date =>
  providers && (isAhead(ours, providers) || isAhead(providers, ours)) ? providers : ours;

/** Gives Pro back if it ran out at a moment that is still to come. */
export function undoEarlyLapse(decision: Decision): Decision {
  const { allowance, lapsedPro } = decision.account;
  const subscription = lapsedPro?.unconfirmed;
  // Free is anchored at the moment that Pro ended.
  const ranOut = subscription && proUntil(subscription).getTime() === allowance.anchor.getTime();
  if (!ranOut || !isAhead(allowance.anchor, decision.now)) return decision;
  return followProvider(decision, { subscription, checkoutSessionId: null, replacesIds: [], paidPeriods: [] });
}

/** Gives the trial back, with the credits that it had left, if it ran out at a moment that is still to come. */
export function undoEarlyTrialEnd(decision: Decision): Decision {
  const { allowance, lapsedTrial, lapsedPro, trialEndsAt } = decision.account;
  const ranOut = lapsedTrial && trialEndsAt && allowance.tier === 'free' && !lapsedPro;
  if (!ranOut || !isAhead(trialEndsAt, decision.now)) return decision;
  const resumed = { ...lapsedTrial, term: allowance.term + 1, firstTerm: runOf(lapsedTrial) };
  // The Free month goes on after the trial with what it has left, as the month in which the trial ends.
  const month = Math.min(allowance.month, monthsSince(allowance.anchor, trialEndsAt));
  const rewound = amend(decision, { allowance: { ...allowance, month } });
  return replaceAllowance(rewound, resumed, { description: 'Pro trial resumed' });
}

export const refilledEarly = ({ anchor, month }: Allowance, now: Date): boolean =>
  month > 0 && isAhead(addMonths(anchor, month), now);

/** Counts a refill that came early as this month's, so that those in between still come. */
export function undoEarlyRefill(decision: Decision): Decision {
  const { account, now } = decision;
  const { allowance } = account;
  if (!refilledEarly(allowance, now)) return decision;
  const month = monthsSince(allowance.anchor, now);
  return amend(decision, { allowance: { ...allowance, term: allowance.term + 1, firstTerm: runOf(allowance), month } });
}
