import type { Account, BillingNotes, OnHold } from '#ports/records/account.ts';
import type { CreditEntry } from '#ports/records/credit-entry.ts';
import type { PaidPack } from '#ports/server/payments.ts';
import { sameData } from '../same-data.ts';
import type { TaskBucket } from './activity.ts';
import type { AddOnEntries } from './add-ons.ts';
import { elapse } from './allowance.ts';
import { amend, type Decision } from './decision.ts';
import { grant, takeBack, type Grant } from './grants.ts';
import { followInbox, open, type FreeTerms, type TrialStanding } from './opening.ts';
import { settlePacks } from './packs.ts';
import { release, spend, voidRequest } from './spending.ts';
import { confirmLapse, followProvider, type Granting } from './subscription.ts';
import { undoEarlyLapse, undoEarlyRefill, undoEarlyTrialEnd } from './wrong-clock.ts';

interface Sync {
  type: 'sync';
  customerId: string | null;
  granting: Granting | null;
  packs: PaidPack[];
  addOnEntries: AddOnEntries;
  onHold?: OnHold | null;
  billingNotes?: BillingNotes;
  /** The provider is about to be told to end a subscription, so another sync follows. */
  ending?: boolean;
}

export type Command =
  | { type: 'wait' }
  | { type: 'open'; trial: TrialStanding; terms: FreeTerms | null }
  | { type: 'follow-inbox'; terms: FreeTerms | null; blocked: boolean }
  | { type: 'spend'; requestId: string; task: TaskBucket }
  | { type: 'void'; requestId: string }
  | { type: 'release'; requestId: string; usage: CreditEntry }
  | ({ type: 'grant' } & Grant)
  | { type: 'take-back'; entryId: string; credits: number }
  | { type: 'withdraw'; pack: PaidPack; addOnEntries: AddOnEntries }
  | { type: 'link-customer'; customerId: string }
  | Sync;

const linkCustomer = (decision: Decision, customerId: string | null): Decision =>
  decision.account.customerId === customerId ? decision : amend(decision, { customerId });

const keepNotes = (decision: Decision, billingNotes?: BillingNotes): Decision =>
  !billingNotes || sameData(decision.account.billingNotes ?? {}, billingNotes)
    ? decision
    : amend(decision, { billingNotes });

function noteBlock(decision: Decision, blocked: boolean): Decision {
  const { disputed: _, ...others } = decision.account.billingNotes ?? {};
  return keepNotes(decision, blocked ? { ...others, disputed: true } : others);
}

function sync(
  decision: Decision,
  { customerId, granting, packs, addOnEntries, onHold = null, ending }: Sync,
): Decision {
  const followed = undoEarlyRefill(followProvider(linkCustomer(decision, customerId), granting));
  return settlePacks(ending ? followed : confirmLapse(followed, onHold), packs, addOnEntries);
}

function apply(decision: Decision, command: Command): Decision {
  switch (command.type) {
    case 'wait':
      return decision;
    case 'open':
      return open(decision, command.trial, command.terms);
    case 'follow-inbox':
      return noteBlock(command.terms ? followInbox(decision, command.terms) : decision, command.blocked);
    case 'spend':
      return spend(decision, command.requestId, command.task);
    case 'void':
      return voidRequest(decision, command.requestId);
    case 'release':
      return release(decision, command.requestId, command.usage);
    case 'grant':
      return grant(decision, command);
    case 'take-back':
      return takeBack(decision, command.entryId, command.credits);
    case 'withdraw':
      return settlePacks(decision, [command.pack], command.addOnEntries);
    case 'link-customer':
      return linkCustomer(decision, command.customerId);
    case 'sync':
      return keepNotes(sync(decision, command), command.billingNotes);
  }
}

function assertSound({ uid, allowance, bonusCredits, subscription }: Account): void {
  const sound =
    [allowance.credits, bonusCredits].every((balance) => Number.isSafeInteger(balance) && balance >= 0) &&
    allowance.credits <= allowance.limit &&
    (allowance.tier === 'pro') === (subscription !== null);
  if (!sound) throw new Error(`The ledger refused to leave account ${uid} in an impossible state.`);
}

/** Makes every change to an account. Elapsed time comes first, so no command ever sees a stale balance. */
export function decide(account: Account, command: Command, now: Date): Decision {
  const restored = undoEarlyTrialEnd(undoEarlyLapse({ account, entries: [], now }));
  const decision = apply(elapse(restored), command);
  assertSound(decision.account);
  return decision;
}

/** The account as it stands now, whether or not that has been stored yet. */
export const asOf = (account: Account, now: Date): Account => decide(account, { type: 'wait' }, now).account;
