import type { Identified } from '#ports/collections.ts';
import type { Account, Allowance } from '#ports/records/account.ts';
import type { CreditEntry } from '#ports/records/credit-entry.ts';

/** An account, with the entries that led to it. If nothing changed, `account` is the very object that went in. */
export interface Decision {
  account: Account;
  entries: Identified<CreditEntry>[];
  now: Date;
}

export const allowanceKey = ({ term, month }: Allowance): string => `${term}-${month}`;

/** Names a run of one tier, which keeps this name through all of its terms. */
export const runOf = ({ term, firstTerm }: Allowance): number => firstTerm ?? term;

/** Each entry is named after the fact behind it, so that no fact can be entered twice. */
export const entryIds = {
  allowance: (allowance: Allowance) => `plan-${allowanceKey(allowance)}`,
  checkout: (sessionId: string) => `checkout-${sessionId}`,
  usage: (requestId: string) => `usage-${encodeURIComponent(requestId)}`,
  release: (requestId: string) => `release-${encodeURIComponent(requestId)}`,
  refund: (sessionId: string, refundedCredits: number | '') => `refund-${sessionId}-${refundedCredits}`,
  dispute: (disputeId: string) => `dispute-${disputeId}`,
  disputeWon: (disputeId: string) => `won-${disputeId}`,
  rest: (reversalId: string, restorationId: string) => `rest-${reversalId}-after-${restorationId}`,
  grant: (grantId: string) => `grant-${grantId}`,
  takeBack: (grantEntryId: string) => `taken-back-${grantEntryId}`,
  subscriptionChange: (count: number) => `subscription-${count}`,
};

export type Posting = { id: string } & Pick<CreditEntry, 'type' | 'description'> &
  Partial<Omit<CreditEntry, 'userId' | 'timestamp'>>;

/** Changes anything but a balance. */
export const amend = (decision: Decision, changes: Partial<Omit<Account, 'bonusCredits'>>): Decision => ({
  ...decision,
  account: { ...decision.account, ...changes },
});

/** Adds an entry and moves the balances by its deltas. Nothing else moves them, so the entries always add up. */
export function post({ account, entries, now }: Decision, posting: Posting): Decision {
  const { id, planDelta = 0, bonusDelta = 0, ...details } = posting;
  const data: CreditEntry = {
    userId: account.uid,
    timestamp: now,
    amount: planDelta + bonusDelta,
    planDelta,
    bonusDelta,
    planCreditsUsed: 0,
    bonusCreditsUsed: 0,
    metadata: {},
    ...details,
  };
  const allowance = { ...account.allowance, credits: account.allowance.credits + planDelta };
  return {
    account: { ...account, allowance, bonusCredits: account.bonusCredits + bonusDelta },
    entries: [...entries, { id, data }],
    now,
  };
}
