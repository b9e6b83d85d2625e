import { byAge, enter, isRefund, leftOf, lotOfEntry, type AddOnEntries, type Lots } from './add-ons.ts';
import { entryIds, type Posting } from './decision.ts';

// A dispute of a spent pack holds the credits of other packs and grants. If one of those is refunded, disputed or taken
// back meanwhile, there is less to remove. Winning the first dispute must not bring the difference back.

/** What each reversal has yet to remove, found by going through the entries without the disputes that are won. */
function missedCredits(entries: AddOnEntries): Map<string, number> {
  const ids = new Set(entries.map(({ id }) => id));
  const isWon = (id: string) => ids.has(entryIds.disputeWon(id.slice(entryIds.dispute('').length)));
  const lots: Lots = new Map();
  const missed = new Map<string, number>();
  let surplus = 0;
  for (const entry of entries.toSorted(byAge)) {
    const { id, data } = entry;
    const { owed, balanceBefore, restOf } = data.metadata;
    if (typeof restOf === 'string') missed.set(restOf, (missed.get(restOf) ?? 0) + data.bonusDelta);
    if (restOf !== undefined || data.type === 'credit_restoration' || isWon(id)) {
      surplus -= data.bonusDelta;
      continue;
    }
    const lot = lotOfEntry(lots, entry);
    // Entries of formats 1 and 2 do not say what they were to remove.
    if (lot && typeof owed === 'number' && typeof balanceBefore === 'number') {
      const balance = balanceBefore + surplus;
      const there = isRefund(entry) ? leftOf(lot, lots, balance) : balance;
      missed.set(id, Math.max(0, Math.min(owed, there) + data.bonusDelta));
    }
    const more = missed.get(id) ?? 0;
    surplus -= more;
    enter(lots, { id, data: { ...data, bonusDelta: data.bonusDelta - more } });
  }
  return missed;
}

/** The entries that follow a restoration, which is among `entries`. */
export function missedReversals(entries: AddOnEntries, restorationId: string): Posting[] {
  const missed = missedCredits(entries);
  return entries.toSorted(byAge).flatMap(({ id, data: { type, description, metadata } }) => {
    const credits = missed.get(id) ?? 0;
    if (credits <= 0) return [];
    const { pack, grant = '' } = metadata;
    const rest = { restOf: id, ...(pack ? { pack } : { grant }) };
    return [{ id: entryIds.rest(id, restorationId), type, description, bonusDelta: 0 - credits, metadata: rest }];
  });
}
