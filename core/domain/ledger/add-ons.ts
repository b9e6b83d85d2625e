import type { Identified } from '#ports/collections.ts';
import type { CreditEntry } from '#ports/records/credit-entry.ts';
import { amend, entryIds, post, type Decision, type Posting } from './decision.ts';

// The account holds one balance of add-on credits. Which pack or grant they belong to follows from the entries:
// the oldest are spent first, so the balance is made of the newest.

export const ADD_ON_TYPES = ['credit_purchase', 'credit_grant', 'credit_reversal', 'credit_restoration'] as const;

/** Every entry of those types, in any order. */
export type AddOnEntries = Identified<CreditEntry>[];

/** One pack or grant. */
export interface Lot {
  credits: number;
  /** The share that was refunded or taken back, whether or not the credits were still there to remove. */
  revoked: number;
  /** The credits removed for each dispute, by the id of its entry. */
  held: Map<string, number>;
  /** The credits given back for each of those that was won, by the same id. */
  restored: Map<string, number>;
  /** What a refund or a dispute has yet to remove because other disputes hold it, by the id of its entry. */
  deferred: Map<string, { credits: number; behind: string[] }>;
}

/** By the id of the entry that brought each, oldest first. */
export type Lots = Map<string, Lot>;

export const postAddOn = (decision: Decision, posting: Posting): Decision => {
  const position = decision.account.addOnEntries + 1;
  const posted = post(decision, { ...posting, metadata: { ...posting.metadata, position } });
  return amend(posted, { addOnEntries: position });
};

const isLot = ({ data }: AddOnEntries[number]) => data.type === 'credit_purchase' || data.type === 'credit_grant';

/** The credits that each dispute holds which is not won. */
export const openHolds = (lots: Lots): Map<string, number> =>
  new Map([...lots.values()].flatMap(({ held, restored }) => [...held].filter(([id]) => !restored.has(id))));

/** A won dispute has freed credits that an earlier entry could not remove. */
function enterRest(lot: Lot, earlierId: string, removed: number): void {
  const [deferred, held] = [lot.deferred.get(earlierId), lot.held.get(earlierId)];
  if (deferred) deferred.credits -= removed;
  if (held !== undefined) lot.held.set(earlierId, held + removed);
}

export function enter(lots: Lots, entry: AddOnEntries[number]): void {
  const { id, data } = entry;
  if (isLot(entry)) {
    lots.set(id, { credits: data.bonusDelta, revoked: 0, held: new Map(), restored: new Map(), deferred: new Map() });
  }
  const { pack, grant, deferred, restOf } = data.metadata;
  const lot = lots.get(typeof pack === 'string' ? entryIds.checkout(pack) : String(grant));
  if (!lot) return;
  if (typeof deferred === 'number') lot.deferred.set(id, { credits: deferred, behind: [...openHolds(lots).keys()] });
  const refunded = typeof pack === 'string' && entryIds.refund(pack, '');
  if (!refunded) lot.revoked = lot.credits;
  else if (typeof restOf === 'string') enterRest(lot, restOf, 0 - data.bonusDelta);
  else if (id.startsWith(refunded)) lot.revoked = Math.max(lot.revoked, Number(id.slice(refunded.length)));
  else if (data.type === 'credit_reversal') lot.held.set(id, 0 - data.bonusDelta);
  else lot.restored.set(entryIds.dispute(id.slice(entryIds.disputeWon('').length)), data.bonusDelta);
}

/** Entries of formats 1 and 2 have no position, and come before all that have one. */
const byAge = ({ id, data }: AddOnEntries[number], other: AddOnEntries[number]): number =>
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

/** The lots and the balance if every dispute were won. */
export function withoutHolds(lots: Lots, bonusCredits: number): { lots: Lots; bonusCredits: number } {
  const holds = openHolds(lots);
  const owedToRefunds = [...lots.values()]
    .flatMap(({ deferred, held }) => [...deferred].filter(([id]) => !held.has(id)))
    .filter(([, { behind }]) => behind.some((id) => holds.has(id)))
    .reduce((total, [, { credits }]) => total + credits, 0);
  return {
    lots: new Map([...lots].map(([id, lot]) => [id, { ...lot, held: new Map(), restored: new Map() }])),
    bonusCredits: bonusCredits + Math.max(0, sum(holds) - owedToRefunds),
  };
}
