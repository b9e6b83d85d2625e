import type { Account } from '#ports/records/account.ts';
import type { FreeMonth } from '#ports/records/server-documents.ts';
import { addDays } from '../calendar.ts';
import { TRIAL_DAYS } from '../plans.ts';
import { NO_ACTIVITY } from './activity.ts';
import { freshAllowance, replaceAllowance } from './allowance.ts';
import { amend, type Decision } from './decision.ts';

/** `used`: this inbox has had its trial, under another account. */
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

export interface OpeningTerms {
  /** Free credits need a verified address, and this one is not. */
  withhold?: boolean;
  /** The month that a deleted account with this address had begun. */
  freeMonth?: FreeMonth | null;
}

export const isWithholding = ({ withheldCredits }: Account): boolean => typeof withheldCredits === 'number';

/** The month's Free credits that have not been spent, withheld or not. `null` in a trial or on Pro. */
export const freeMonthOf = ({ allowance: { tier, anchor, month, credits }, withheldCredits }: Account) =>
  tier === 'free' ? { anchor, month, credits: withheldCredits ?? credits } : null;

/** Gives a blank account its first credits, settles the trial, and holds Free credits back or hands them over. */
export function open(decision: Decision, trial: TrialStanding, terms: OpeningTerms = {}): Decision {
  const { account, now } = decision;
  const { withhold = false, freeMonth } = terms;
  const switching = withhold !== isWithholding(account);
  const seen = trial === 'unverified' || account.seenVerified ? decision : amend(decision, { seenVerified: true });
  const marked = switching ? amend(seen, { withheldCredits: withhold ? 0 : null }) : seen;
  const trialUndecided = account.trialEndsAt === null;
  if (trialUndecided && trial === 'earned') {
    const started = amend(marked, { trialEndsAt: addDays(now, TRIAL_DAYS) });
    return replaceAllowance(started, freshAllowance(account, 'trial', now));
  }
  const settled = trialUndecided && trial === 'used' ? amend(marked, { trialEndsAt: now }) : marked;
  const fresh = freshAllowance(account, 'free', now);
  if (account.allowance.term === UNOPENED_TERM) return replaceAllowance(settled, { ...fresh, ...freeMonth });
  const present = freeMonthOf(account);
  return switching && present ? replaceAllowance(settled, { ...fresh, ...present }) : settled;
}
