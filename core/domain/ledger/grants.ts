import { postAddOn } from './add-ons.ts';
import { entryIds, type Decision } from './decision.ts';

/** High enough for any apology, low enough to catch a slip of the finger. */
export const MAX_GRANT_CREDITS = 10_000;

export const MAX_GRANT_NOTE_LENGTH = 200;

export interface Grant {
  /** A repeat with the same id grants nothing more. */
  grantId: string;
  credits: number;
  /** The writer reads it in their credit history. */
  reason: string;
  /** Stored on the entry, which the writer can read. */
  grantedBy: string;
}

export const grant = (decision: Decision, { grantId, credits, reason, grantedBy }: Grant): Decision =>
  postAddOn(decision, {
    id: entryIds.grant(grantId),
    type: 'credit_grant',
    description: reason,
    bonusDelta: credits,
    metadata: { grantedBy },
  });

/** A grant is taken back from the whole add-on balance, which never goes below zero. */
export const creditsToTakeBack = (granted: number, bonusCredits: number): number => Math.min(granted, bonusCredits);

export const takeBack = (decision: Decision, entryId: string, granted: number): Decision =>
  postAddOn(decision, {
    id: entryIds.takeBack(entryId),
    type: 'credit_reversal',
    description: 'Granted credits taken back',
    bonusDelta: 0 - creditsToTakeBack(granted, decision.account.bonusCredits),
    metadata: { grant: entryId, owed: granted },
  });
