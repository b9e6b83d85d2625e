import type { Account, Allowance, FreeCredits, FreeMonth, Subscription, Tier } from '#ports/records/account.ts';
import { addDays, addMonths, addMs, earliest, monthsSince } from '../calendar.ts';
import { GRACE_DAYS, TIER_CREDITS } from '../plans.ts';
import { amend, entryIds, post, type Decision, type Posting } from './decision.ts';

const REFILL_DESCRIPTIONS: Record<Tier, string> = {
  free: 'Monthly Free credits',
  trial: 'Pro trial credits',
  pro: 'Monthly Pro credits',
};

const WITHHELD_DESCRIPTIONS = {
  unverified: 'Free credits need a verified address',
  'shared-inbox': 'Free credits go to another account of this inbox',
};

export const isWithheld = ({ withheldCredits }: Account): boolean => typeof withheldCredits === 'number';

/** In formats 1 and 2, a visit with a verified address settled the trial, so an account with none has had no such visit. */
export const freeCreditsOf = (account: Account): FreeCredits =>
  account.freeCredits ?? (account.trialEndsAt && !isWithheld(account) ? 'given' : 'unverified');

/** Whether the account has been served with its address verified. */
export const hasVerified = (account: Account): boolean => freeCreditsOf(account) !== 'unverified';

export const graceEnd = (paidThrough: Date): Date => addDays(paidThrough, GRACE_DAYS);

/** When Pro ends unless another payment arrives. Cancelling gives up the grace on a renewal that has failed. */
export const proUntil = ({ paidThrough, cancelAt, paymentFailed }: Subscription): Date =>
  earliest(cancelAt && paymentFailed ? paidThrough : graceEnd(paidThrough), cancelAt);

export const lastRefill = ({ anchor, month }: Allowance): Date => addMonths(anchor, month);

export const nextRefill = ({ anchor, month }: FreeMonth): Date => addMonths(anchor, month + 1);

/** The Free month that the account is in, or that its trial or Pro has interrupted. */
export function freeMonthOf(account: Account): FreeMonth | null {
  const { tier, anchor, month, limit, credits } = account.allowance;
  if (tier !== 'free') return account.interruptedMonth ?? null;
  return limit === 0 || isWithheld(account) ? null : { anchor, month, limit, credits };
}

const fullMonth = (tier: Tier) => ({ limit: TIER_CREDITS[tier], credits: TIER_CREDITS[tier] });

/** The allowance that follows a change of tier. */
export const freshAllowance = (account: Account, tier: Tier, anchor: Date): Allowance => ({
  tier,
  term: account.allowance.term + 1,
  anchor,
  month: 0,
  ...fullMonth(tier),
});

/** Missed months do not stack: only the latest one counts. */
function refilled(allowance: Allowance, at: Date): Allowance {
  const month = monthsSince(allowance.anchor, at);
  return month > allowance.month ? { ...allowance, month, ...fullMonth(allowance.tier) } : allowance;
}

/** A month of Pro refills only if it starts inside the time that is paid for. */
export const refilledIfPaid = (allowance: Allowance, { paidThrough, cancelAt }: Subscription, now: Date): Allowance =>
  refilled(allowance, earliest(now, addMs(earliest(paidThrough, cancelAt), -1)));

/** Puts `next` in place of the present allowance. One entry covers what expired and what arrived. */
export function replaceAllowance(decision: Decision, next: Allowance, posting?: Partial<Posting>): Decision {
  const { allowance } = decision.account;
  if (next === allowance) return decision;
  const freeCredits = freeCreditsOf(decision.account);
  const interruptedMonth = next.tier === 'free' ? null : freeMonthOf(decision.account);
  if (next.tier !== 'free' || freeCredits === 'given') {
    return enterAllowance(amend(decision, { withheldCredits: null, interruptedMonth }), next, posting);
  }
  const withheld = amend(decision, { withheldCredits: next.credits, interruptedMonth });
  const empty = { ...next, credits: 0 };
  // Nothing expires and nothing arrives, so the history has nothing to say. The end of Pro is always entered.
  if (allowance.tier === 'free' && allowance.credits === 0)
    return amend(withheld, { allowance: empty, usageThisPeriod: 0 });
  return enterAllowance(withheld, empty, { description: WITHHELD_DESCRIPTIONS[freeCredits] });
}

function enterAllowance(decision: Decision, next: Allowance, posting?: Partial<Posting>): Decision {
  const { allowance } = decision.account;
  const posted = post(decision, {
    id: entryIds.allowance(next),
    type: next.term === allowance.term ? 'monthly_reset' : 'refresh',
    description: REFILL_DESCRIPTIONS[next.tier],
    amount: next.credits,
    planDelta: next.credits - allowance.credits,
    metadata: { tier: next.tier, expired: allowance.credits },
    ...posting,
  });
  return amend(posted, { allowance: next, usageThisPeriod: 0 });
}

/** An interrupted month goes on if it is not over. Otherwise buying Pro and withdrawing would refill Free at no cost. */
function fallToFree(decision: Decision, since: Date): Decision {
  const { interruptedMonth } = decision.account;
  const resumed = interruptedMonth && since < nextRefill(interruptedMonth) ? interruptedMonth : null;
  const allowance = { ...freshAllowance(decision.account, 'free', since), ...resumed };
  return replaceAllowance(decision, refilled(allowance, decision.now));
}

export function endPro(decision: Decision, subscription: Subscription, endedAt: Date): Decision {
  const allowance = refilledIfPaid(decision.account.allowance, subscription, endedAt);
  const lapsedPro = { subscriptionId: subscription.id, allowance, unconfirmed: subscription };
  return fallToFree(amend(decision, { subscription: null, lapsedPro }), endedAt);
}

/** Brings the account up to the present, with one entry at most however long it has been. */
export function elapse(decision: Decision): Decision {
  const { now, account } = decision;
  const { allowance, subscription, trialEndsAt } = account;
  if (subscription) {
    return now < proUntil(subscription)
      ? replaceAllowance(decision, refilledIfPaid(allowance, subscription, now))
      : endPro(decision, subscription, proUntil(subscription));
  }
  if (allowance.tier === 'trial' && trialEndsAt)
    return now < trialEndsAt ? decision : fallToFree(amend(decision, { lapsedTrial: allowance }), trialEndsAt);
  return replaceAllowance(decision, refilled(allowance, now));
}
