import type { PaidPack } from '#ports/server/payments.ts';
import { PACK } from '../plans.ts';
import { enter, leftOf, lotsOf, postAddOn, standing, type AddOnEntries, type Lot, type Lots } from './add-ons.ts';
import { amend, entryIds, type Decision, type Posting } from './decision.ts';
import { missedReversals } from './missed.ts';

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

/** The next thing that has happened to a pack and has no entry yet. */
function nextPosting(pack: PaidPack, lots: Lots, bonusCredits: number): Posting | null {
  const lot = lotOfPack(lots, pack);
  if (!lot) return purchase(pack);
  const metadata = { pack: pack.sessionId };
  const heldFor = (disputeId: string) => lot.held.get(entryIds.dispute(disputeId));

  // Restoring comes first: a refund that follows a won dispute takes back the restored credits.
  for (const { id: disputeId, status } of pack.disputes) {
    const [id, bonusDelta] = [entryIds.disputeWon(disputeId), heldFor(disputeId)];
    if (status !== 'won' || bonusDelta === undefined || lot.restored.has(id)) continue;
    return { id, type: 'credit_restoration', description: 'Disputed add-on credits restored', bonusDelta, metadata };
  }

  const reversal = (id: string, description: string, owed: number, there: number): Posting => {
    const bonusDelta = 0 - Math.min(owed, there);
    return { id, type: 'credit_reversal', description, bonusDelta, metadata: { ...metadata, owed } };
  };
  const refunded = creditsWorth(pack.refundedCents, pack, lot);
  if (refunded > lot.revoked) {
    const left = leftOf(lot, lots, bonusCredits);
    return reversal(entryIds.refund(pack.sessionId, refunded), 'Add-on credits refunded', refunded - lot.revoked, left);
  }

  // Nobody agreed to a dispute, so it is paid from any add-on credits if the pack's own are spent.
  const dispute = pack.disputes.find(({ id, status }) => status !== 'won' && heldFor(id) === undefined);
  if (!dispute) return null;
  const owed = Math.min(creditsWorth(dispute.amountCents, pack, lot), standing(lot));
  return reversal(entryIds.dispute(dispute.id), 'Payment for add-on credits disputed', owed, bonusCredits);
}

/** Enters whatever has happened to the paid packs since the ledger last saw them. */
export function settlePacks(decision: Decision, packs: PaidPack[], stored: AddOnEntries): Decision {
  const [lots, entries] = [lotsOf(stored), [...stored]];
  let settled = decision;
  function add(posting: Posting): void {
    settled = postAddOn(settled, posting);
    for (const entry of settled.entries.slice(-1)) {
      enter(lots, entry);
      entries.push(entry);
    }
    if (posting.type === 'credit_purchase') settled = amend(settled, { packsBought: settled.account.packsBought + 1 });
    if (posting.type === 'credit_restoration') for (const rest of missedReversals(entries, posting.id)) add(rest);
  }
  for (const pack of packs) {
    for (let posting; (posting = nextPosting(pack, lots, settled.account.bonusCredits));) add(posting);
  }
  return settled;
}
