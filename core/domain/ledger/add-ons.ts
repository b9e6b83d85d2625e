import type { Identified } from '#ports/collections.ts';
import type { CreditEntry } from '#ports/records/credit-entry.ts';
import { amend, entryIds, post, type Decision, type Posting } from './decision.ts';

// The account holds one balance of add-on credits. Which pack or grant they belong to follows from the entries:
// the oldest are spent first, so the balance is made of the newest.

export const ADD_ON_TYPES = ['credit_purchase', 'credit_grant', 'credit_reversal', 'credit_restoration'] as const;

type AddOnEntry = Identified<CreditEntry>;

/** Every entry of those types, in any order. */
export type AddOnEntries = AddOnEntry[];

/** One pack or grant. */
export interface Lot {
  credits: number;
  /** The share that was refunded or taken back, whether or not the credits were still there to remove. */
  revoked: number;
  /** The credits removed for each dispute, by the id of its entry. */
  held: Map<string, number>;
  /** The credits given back for each dispute that was won. */
  restored: Map<string, number>;
}

/** By the id of the entry that brought each, oldest first. */
export type Lots = Map<string, Lot>;

export const postAddOn = (decision: Decision, posting: Posting): Decision => {
  const position = decision.account.addOnEntries + 1;
  const found = posting.type === 'credit_reversal' && { balanceBefore: decision.account.bonusCredits };
  const posted = post(decision, { ...posting, metadata: { ...posting.metadata, ...found, position } });
  return amend(posted, { addOnEntries: position });
};

const isLot = ({ data }: AddOnEntry) => data.type === 'credit_purchase' || data.type === 'credit_grant';

export const lotOfEntry = (lots: Lots, { data: { metadata } }: AddOnEntry): Lot | undefined =>
  lots.get(typeof metadata.pack === 'string' ? entryIds.checkout(metadata.pack) : String(metadata.grant));

const refundPrefix = ({ data }: AddOnEntry) => entryIds.refund(String(data.metadata.pack), '');

export const isRefund = (entry: AddOnEntry): boolean => entry.id.startsWith(refundPrefix(entry));

export function enter(lots: Lots, entry: AddOnEntry): void {
  const { id, data } = entry;
  if (isLot(entry)) lots.set(id, { credits: data.bonusDelta, revoked: 0, held: new Map(), restored: new Map() });
  const lot = lotOfEntry(lots, entry);
  if (!lot) return;
  const { pack, restOf } = data.metadata;
  if (pack === undefined) lot.revoked = lot.credits;
  else if (isRefund(entry)) lot.revoked = Math.max(lot.revoked, Number(id.slice(refundPrefix(entry).length)));
  else if (data.type === 'credit_restoration') lot.restored.set(id, data.bonusDelta);
  else if (typeof restOf !== 'string') lot.held.set(id, 0 - data.bonusDelta);
  else if (lot.held.has(restOf)) lot.held.set(restOf, (lot.held.get(restOf) ?? 0) - data.bonusDelta);
}

/** Entries of formats 1 and 2 have no position, and come before all that have one. */
export const byAge = ({ id, data }: AddOnEntry, other: AddOnEntry): number =>
  Number(data.metadata.position ?? 0) - Number(other.data.metadata.position ?? 0) ||
  data.timestamp.getTime() - other.data.timestamp.getTime() ||
  id.localeCompare(other.id);

export function lotsOf(entries: AddOnEntries): Lots {
  const lots: Lots = new Map();
  for (const entry of entries.filter(isLot).toSorted(byAge)) enter(lots, entry);
  for (const entry of entries.filter((each) => !isLot(each)).toSorted(byAge)) enter(lots, entry);
  return lots;
}

const sum = (counts: Map<string, number>) => [...counts.values()].reduce((total, count) => total + count, 0);

/** What a lot would hold if nothing had been spent. */
export const standing = ({ credits, revoked, held, restored }: Lot): number =>
  Math.max(0, credits - revoked - sum(held) + sum(restored));

export function leftOf(lot: Lot, lots: Lots, bonusCredits: number): number {
  const all = [...lots.values()];
  const inNewerLots = all.slice(all.indexOf(lot) + 1).reduce((total, newer) => total + standing(newer), 0);
  return Math.min(standing(lot), Math.max(0, bonusCredits - inNewerLots));
}
