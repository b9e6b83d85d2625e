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
  writer.packs.set(pack.sessionId, { credits, refunded: 0, held: new Map(), arrears: [] });
  writer.addOnOrder.push(pack.sessionId);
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

const NOT_BACK = 'A won dispute brings back no credit that was refunded or disputed meanwhile';

const holdsOf = ({ packs }) => new Map([...packs.values()].flatMap(({ held }) => [...held]));

/** The writer as they would be if every dispute were won. */
function ifWon(writer) {
  const holds = holdsOf(writer);
  const promised = [...writer.packs.values()]
    .flatMap(({ arrears }) => arrears)
    .filter(({ disputeId, behind }) => !disputeId && behind.some((each) => holds.has(each)))
    .reduce((sum, { credits }) => sum + credits, 0);
  const freed = [...holds.values()].reduce((sum, each) => sum + each, -promised);
  const packs = new Map([...writer.packs].map(([id, record]) => [id, { ...record, held: new Map() }]));
  return { ...writer, packs, bonus: writer.bonus + Math.max(0, freed) };
}

/** Notes what a refund or a dispute would also have taken, but for the disputes of other packs. */
function noteArrears({ writer, count }, record, credits, disputeId?) {
  if (credits <= 0) return;
  record.arrears.push({ credits, disputeId, behind: [...holdsOf(writer).keys()] });
  count('reversal met held credits');
}

function collected({ writer }, entry) {
  const due = writer.arrearsDue.shift();
  demandSame(moved(entry), [0, 0 - due], NOT_BACK);
  apply(writer, moved(entry));
}

export function reversal(context, entry, id) {
  const { writer, packs, count } = context;
  if (writer.arrearsDue.length > 0) return collected(context, entry);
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
  const leftIfWon = dispute
    ? Math.min(unreversed(record), ifWon(writer).bonus)
    : unspent(ifWon(writer), pack.sessionId);
  noteArrears(context, record, Math.min(owed, leftIfWon) - taken, dispute?.id);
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
  record.refunded = share(totalCents, { cents }, record);
  apply(writer, moved(entry));
  call.withdrawn = null;
}

export function restoration({ writer, packs, count }, entry, id) {
  const disputeId = id.slice('won-'.length);
  const pack = packs.find(({ disputes }) => disputes.some((each) => each.id === disputeId && each.status === 'won'));
  const record = writer.packs.get(pack?.sessionId);
  demand(record?.held.has(disputeId), 'Credits are restored only for a won dispute, and once', id);
  demandSame(moved(entry), [0, record.held.get(disputeId)], 'A won dispute restores what was removed');
  let freed = record.held.get(disputeId);
  record.held.delete(disputeId);
  record.arrears = record.arrears.filter((each) => each.disputeId !== disputeId);
  apply(writer, moved(entry));
  for (const { arrears, held } of writer.packs.values()) {
    for (const owed of arrears.filter(({ behind }) => behind.includes(disputeId))) {
      const taken = Math.min(owed.credits, freed);
      if (taken > 0) writer.arrearsDue.push(taken);
      if (owed.disputeId) held.set(owed.disputeId, held.get(owed.disputeId) + taken);
      [owed.credits, freed] = [owed.credits - taken, freed - taken];
    }
  }
  count('won dispute restored credits');
}

export function demandPacksSettled(writer, packs) {
  demandSame(writer.arrearsDue, [], NOT_BACK);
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
