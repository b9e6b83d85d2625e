import type { PaidPack } from '#ports/server/payments.ts';
import { PACK } from '../plans.ts';
import {
  enter,
  leftOf,
  lotsOf,
  postAddOn,
  standing,
  withoutHolds,
  type AddOnEntries,
  type Lot,
  type Lots,
} from './add-ons.ts';
import { amend, entryIds, type Decision, type Posting } from './decision.ts';

export const lotOfPack = (lots: Lots, { sessionId }: PaidPack): Lot | undefined =>
  lots.get(entryIds.checkout(sessionId));

export const creditsWorth = (cents: number, { amountCents }: PaidPack, { credits }: Lot): number =>
  cents === 0 ? 0 : Math.min(credits, Math.round((credits * cents) / amountCents));

const purchase = ({ sessionId, amountCents, credits }: PaidPack): Posting => ({
  id: entryIds.checkout(sessionId),
  type: 'credit_purchase',
  description: `${credits ?? PACK.credits} add-on credits`,
  bonusDelta: credits ?? PACK.credits,
  source: { stripeSessionId: sessionId },
  metadata: { amountCents },
});

const REFUNDED = 'Add-on credits refunded';
const DISPUTED = 'Payment for add-on credits disputed';

const reversal = (id: string, description: string, credits: number, metadata: Posting['metadata']): Posting => ({
  id,
  type: 'credit_reversal',
  description,
  bonusDelta: 0 - credits,
  metadata: { ...metadata },
});

/** Gives a won dispute's credits back, and removes those of them that other packs have lost meanwhile. */
function restoration({ sessionId }: PaidPack, disputeId: string, credits: number, lots: Lots): Posting[] {
  const postings: Posting[] = [
    {
      id: entryIds.disputeWon(disputeId),
      type: 'credit_restoration',
      description: 'Disputed add-on credits restored',
      bonusDelta: credits,
      metadata: { pack: sessionId },
    },
  ];
  let freed = credits;
  for (const [lotId, { deferred, held, restored }] of lots) {
    for (const [restOf, { credits: owed, behind }] of deferred) {
      const removed = Math.min(owed, freed);
      if (removed === 0 || restored.has(restOf) || !behind.includes(entryIds.dispute(disputeId))) continue;
      freed -= removed;
      const metadata = { pack: lotId.slice(entryIds.checkout('').length), restOf };
      postings.push(
        reversal(entryIds.rest(restOf, disputeId), held.has(restOf) ? DISPUTED : REFUNDED, removed, metadata),
      );
    }
  }
  return postings;
}

/** The next thing that has happened to a pack and has no entry yet. */
function nextPostings(pack: PaidPack, lots: Lots, bonusCredits: number): Posting[] {
  const lot = lotOfPack(lots, pack);
  if (!lot) return [purchase(pack)];

  // Restoring comes first: a refund that follows a won dispute takes back the restored credits.
  for (const { id, status } of pack.disputes) {
    const held = lot.held.get(entryIds.dispute(id));
    if (status === 'won' && held !== undefined && !lot.restored.has(entryIds.dispute(id))) {
      return restoration(pack, id, held, lots);
    }
  }

  const refunded = creditsWorth(pack.refundedCents, pack, lot);
  const dispute = pack.disputes.find(({ id, status }) => status !== 'won' && !lot.held.has(entryIds.dispute(id)));
  if (refunded <= lot.revoked && !dispute) return [];

  // Another pack's dispute may be holding these credits, and winning it must not bring them back.
  const ifWon = withoutHolds(lots, bonusCredits);
  function remove(id: string, description: string, owed: number, there: number, thereIfWon: number): Posting[] {
    const removed = Math.min(owed, there);
    const deferred = Math.min(owed, thereIfWon) - removed;
    return [reversal(id, description, removed, { pack: pack.sessionId, ...(deferred > 0 && { deferred }) })];
  }

  if (refunded > lot.revoked || !dispute) {
    const left = leftOf(lot, lots, bonusCredits);
    const leftIfWon = leftOf(lotOfPack(ifWon.lots, pack) ?? lot, ifWon.lots, ifWon.bonusCredits);
    return remove(entryIds.refund(pack.sessionId, refunded), REFUNDED, refunded - lot.revoked, left, leftIfWon);
  }

  // Nobody agreed to a dispute, so it is paid from any add-on credits if the pack's own are spent.
  const owed = Math.min(creditsWorth(dispute.amountCents, pack, lot), standing(lot));
  return remove(entryIds.dispute(dispute.id), DISPUTED, owed, bonusCredits, ifWon.bonusCredits);
}

/** Enters whatever has happened to the paid packs since the ledger last saw them. */
export function settlePacks(decision: Decision, packs: PaidPack[], stored: AddOnEntries): Decision {
  const lots = lotsOf(stored);
  let settled = decision;
  for (const pack of packs) {
    for (let postings; (postings = nextPostings(pack, lots, settled.account.bonusCredits)).length > 0;) {
      for (const posting of postings) {
        settled = postAddOn(settled, posting);
        for (const entry of settled.entries.slice(-1)) enter(lots, entry);
        if (posting.type === 'credit_purchase')
          settled = amend(settled, { packsBought: settled.account.packsBought + 1 });
      }
    }
  }
  return settled;
}
