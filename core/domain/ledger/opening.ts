import type { Account } from '#ports/records/account.ts';
import { addDays } from '../calendar.ts';
import { TRIAL_DAYS } from '../plans.ts';
import { NO_ACTIVITY } from './activity.ts';
import { freshAllowance, replaceAllowance } from './allowance.ts';
import { amend, type Decision } from './decision.ts';

/** `used`: this address has had its trial, under another account. */
export type TrialStanding = 'unverified' | 'earned' | 'used';

const UNOPENED_TERM = 0;

/** An account before its first entry. */
export const blankAccount = (uid: string, now: Date): Account => ({
  uid,
  customerId: null,
  allowance: { tier: 'free', term: UNOPENED_TERM, anchor: now, month: 0, credits: 0 },
  bonusCredits: 0,
  usageThisPeriod: 0,
  trialEndsAt: null,
  subscription: null,
  lapsedPro: null,
  onHold: null,
  subscriptionChanges: 0,
  packs: {},
  activity: NO_ACTIVITY,
});

/** Gives a blank account its first credits, and settles the trial once the address is verified. */
export function open(decision: Decision, trial: TrialStanding): Decision {
  const { account, now } = decision;
  const trialUndecided = account.trialEndsAt === null;
  if (trialUndecided && trial === 'earned') {
    const started = amend(decision, { trialEndsAt: addDays(now, TRIAL_DAYS) });
    return replaceAllowance(started, freshAllowance(account, 'trial', now));
  }
  const settled = trialUndecided && trial === 'used' ? amend(decision, { trialEndsAt: now }) : decision;
  if (account.allowance.term !== UNOPENED_TERM) return settled;
  return replaceAllowance(settled, freshAllowance(account, 'free', now));
}
