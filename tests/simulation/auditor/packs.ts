import { demand, demandSame } from '../violation.ts';
import { apply, moved } from './plan.ts';
import { demandReported } from './reports.ts';

// The entries of packs: their purchase, refunds and disputes.

const share = (cents, pack, { credits }) => cents && Math.round((cents * credits) / pack.cents);

export function packPurchase({ writer, packs, count }, entry) {
  const pack = packs.find(({ sessionId }) => sessionId === entry.source?.stripeSessionId);
  demand(pack && !writer.packs.has(pack.sessionId), 'Add-on credits have a payment behind them, which counts once');
  const { credits } = writer.sales.get(pack.sessionId);
  demandSame(moved(entry), [0, credits], 'A pack holds the credits that it was sold with');
  writer.packs.set(pack.sessionId, { credits, refunded: 0, held: new Map() });
  writer.addOnOrder.push(pack.sessionId);
  writer.addOnLog.push({ kind: 'pack', id: pack.sessionId, credits });
  apply(writer, moved(entry));
  count(pack.cents > 0 ? 'pack granted' : 'pack granted for a 100% code');
}

export const unreversed = ({ credits, refunded, held }) =>
  credits - [...held.values()].reduce((sum, each) => sum + each, refunded);

/** The oldest credits are spent first, so the newest packs and grants have the first claim on the balance. */
export function unspent({ addOnOrder, packs, grants, bonus }, sessionId) {
  let unclaimed = bonus;
  for (const id of addOnOrder.toReversed()) {
    const claim = Math.min(unclaimed, Math.max(0, packs.has(id) ? unreversed(packs.get(id)) : (grants.get(id) ?? 0)));
    if (id === sessionId) return claim;
    unclaimed -= claim;
  }
}

/** The add-on balance if the disputes that are won had never been opened, from every change to it. */
function balanceWithoutWins({ addOnLog, wonIds }) {
  const shadow = { addOnOrder: [], packs: new Map(), grants: new Map(), bonus: 0 };
  for (const { kind, id, disputeId, credits } of addOnLog.filter(({ disputeId }) => !wonIds.has(disputeId))) {
    const there = kind === 'refund' ? unspent(shadow, id) : shadow.bonus;
    const change = ['refund', 'dispute', 'take back'].includes(kind) ? -Math.min(credits, there) : credits;
    shadow.bonus += change;
    if (kind === 'pack' || kind === 'grant') shadow.addOnOrder.push(id);
    if (kind === 'pack') shadow.packs.set(id, { credits, refunded: 0, held: new Map() });
    if (kind === 'grant' || kind === 'take back') shadow.grants.set(id, kind === 'grant' ? credits : null);
    if (kind === 'refund') shadow.packs.get(id).refunded += credits;
    if (kind === 'dispute') shadow.packs.get(id).held.set(disputeId, -change);
  }
  return shadow.bonus;
}

/** What a won dispute had kept a reversal from removing. The balance at the end of the commit judges its amount. */
export function rest({ writer, count }, entry) {
  const disputeId = entry.metadata.restOf.slice('dispute-'.length);
  const { held } = writer.packs.get(entry.metadata.pack) ?? {};
  if (held?.has(disputeId)) held.set(disputeId, held.get(disputeId) - entry.bonusDelta);
  apply(writer, moved(entry));
  count('won dispute freed credits that were owed');
}

export function reversal({ writer, packs, count }, entry, id) {
  const isOurs = (dispute) => id === `dispute-${dispute.id}`;
  const pack = packs.find(({ sessionId, disputes }) => id.startsWith(`refund-${sessionId}-`) || disputes.some(isOurs));
  const record = writer.packs.get(pack?.sessionId);
  demand(record, 'Credits are taken back only for a refund or a dispute of a granted pack', id);
  const dispute = pack.disputes.find(isOurs);
  const owed = dispute
    ? share(dispute.amountCents, pack, record)
    : share(pack.refundedCents, pack, record) - record.refunded;
  const left = dispute ? Math.min(unreversed(record), writer.bonus) : unspent(writer, pack.sessionId);
  const taken = Math.max(0, Math.min(owed, left));
  demandSame(
    moved(entry),
    [0, 0 - taken],
    dispute ? 'A dispute removes its share, never going below zero' : 'A refund takes from its own pack only',
  );
  const credits = Math.max(0, dispute ? Math.min(owed, unreversed(record)) : owed);
  writer.addOnLog.push({ kind: dispute ? 'dispute' : 'refund', id: pack.sessionId, disputeId: dispute?.id, credits });
  if (dispute) record.held.set(dispute.id, taken);
  else record.refunded += owed;
  apply(writer, moved(entry));
  count(dispute ? 'dispute held credits' : 'refund took credits');
  if (taken < owed) count('reversal met spent credits');
}

export function withdrawal({ writer, call }, entry) {
  const { sessionId, left, cents, totalCents } = call.withdrawn;
  demandSame(moved(entry), [0, 0 - left], 'A withdrawal ends what it bought');
  const record = writer.packs.get(sessionId);
  const credits = share(totalCents, { cents }, record) - record.refunded;
  record.refunded += credits;
  writer.addOnLog.push({ kind: 'refund', id: sessionId, credits });
  apply(writer, moved(entry));
  call.withdrawn = null;
}

export function restoration({ writer, packs, count }, entry, id) {
  const disputeId = id.slice('won-'.length);
  const pack = packs.find(({ disputes }) => disputes.some((each) => each.id === disputeId && each.status === 'won'));
  const record = writer.packs.get(pack?.sessionId);
  demand(record?.held.has(disputeId), 'Credits are restored only for a won dispute, and once', id);
  demandSame(moved(entry), [0, record.held.get(disputeId)], 'A won dispute restores what was removed');
  record.held.delete(disputeId);
  writer.wonIds.add(disputeId);
  apply(writer, moved(entry));
  count('won dispute restored credits');
}

export function demandPacksSettled(writer, packs) {
  if (writer.wonIds.size > 0) {
    demandSame(
      writer.bonus,
      balanceWithoutWins(writer),
      'A won dispute leaves the balance that there would be without it',
    );
  }
  for (const pack of packs) {
    const record = writer.packs.get(pack.sessionId);
    demand(record, 'Every paid pack gets its credits', pack);
    const owed = share(pack.refundedCents, pack, record);
    demand(record.refunded >= owed, 'Every refund is entered', pack);
    if (record.refunded > owed) demandReported(writer, [pack.sessionId]);
    const unwon = pack.disputes.filter(({ status }) => status !== 'won').map(({ id }) => id);
    demandSame([...record.held.keys()], unwon, 'Credits are held for the disputes that are not won');
  }
}
