import { demand } from '../violation.ts';
import { unreversed, unspent } from './packs.ts';
import { subscriptionsOf } from './provider.ts';
import { operatorKnows } from './reports.ts';
import { DAY, WITHDRAWAL } from './terms.ts';

// A withdrawal gives a payment back, less the share of its credits that were spent, and ends what it bought.

const EXACT = 'A withdrawal refunds the payment less the spent share';
const IN_TIME = 'Only a purchase of the last 14 days is withdrawn from';

/** The last day runs to its midnight. */
export const lastMomentFor = (paidAt) => paidAt + WITHDRAWAL + DAY - (paidAt % DAY) - 1;

const lessShare = (cents, spent, credits) => cents - Math.floor((cents * Math.min(spent, credits)) / credits);

const sumBy = (items, key) => items.reduce((sum, each) => sum + each[key], 0);

const paidAtOf = ({ charge, from }) => charge?.paidAt ?? from;

/** A monthly renewal is not among them. */
export const purchasesIn = ({ periods }) =>
  periods
    .filter(({ cycle }, index) => index === 0 || cycle === 'annual')
    .map(paidAtOf)
    .toSorted((a, b) => a - b);

function notePack({ writer, call, customers }, sessionId, statedAt) {
  const pack = customers.flatMap(({ packs }) => packs).find((each) => each.sessionId === sessionId);
  demand(statedAt <= lastMomentFor(pack.paidAt), IN_TIME, pack);
  const [record, left] = [writer.packs.get(sessionId), unspent(writer, sessionId)];
  const spent = unreversed(record) - left;
  const totalCents = lessShare(pack.cents, spent, record.credits);
  call.withdrawn = { sessionId, left, cents: pack.cents, totalCents };
  return { paymentId: pack.id, totalCents, spent };
}

function notePro({ writer, customers }, subscriptionId, statedAt) {
  const subscription = subscriptionsOf(customers).find(({ id }) => id === subscriptionId);
  const from = purchasesIn(subscription).find((paidAt) => statedAt <= lastMomentFor(paidAt));
  demand(from, IN_TIME, subscription);
  writer.orderedIds.add(subscriptionId);
  const released = new Set([...writer.requests].filter(([, each]) => each.released).map(([id]) => id));
  const { run } = writer.plan.tier === 'pro' ? writer.plan : (writer.plan.lapsed ?? writer.plan);
  return { subscriptionId, from, released, run };
}

/** Judges the commit that stores a confirmed statement, or its outcome. */
export function noteStatement(context, id, { wish, pro, statedAt, lines, outcome }) {
  const { writer, call, time, count } = context;
  if (!writer.withdrawals.has(id)) {
    demand(call.command === 'withdraw' && call.writer === writer, 'Only the writer withdraws');
    const at = statedAt.getTime();
    const isTheirs = call.statement ? at === call.statement.statedAt : call.startedAt <= at && at <= time;
    demand(isTheirs, 'A withdrawal counts from the time of its statement');
    const noted = pro ? notePro(context, pro.subscriptionId, at) : notePack(context, call.subjectId, at);
    writer.withdrawals.set(id, { ...noted, confirmedAt: time });
    count(`${wish === 'withdraw-pro' ? 'Pro' : 'pack'} withdrawn from${call.statement ? ' by link' : ''}`);
  }
  if (outcome === null) return;
  const withdrawal = writer.withdrawals.get(id);
  withdrawal.done = true;
  if (call.command === 'sweep') count('withdrawal finished by the sweep');
  if (lines.some(({ spent }) => spent > 0)) count('withdrawal kept the spent share');
}

/** What each payment's refunds come to. A credit that is released after the confirmation may count as spent or not. */
function refundsOf(writer, withdrawal, customers) {
  const { subscriptionId, paymentId, totalCents, from, released, run, confirmedAt } = withdrawal;
  if (!subscriptionId) return [{ paymentId, least: totalCents, most: totalCents }];
  const { periods } = subscriptionsOf(customers).find(({ id }) => id === subscriptionId);
  // A restart of the cycle can be paid before the renewal that it replaces.
  const follows = (period) => periods.slice(0, periods.indexOf(period)).some((earlier) => paidAtOf(earlier) >= from);
  const bought = periods
    .filter((period) => paidAtOf(period) >= from || (period.to > from && follows(period)))
    .toSorted((a, b) => paidAtOf(a) - paidAtOf(b));
  // The rest of the month before a switch went into the year's price, so it goes back too.
  const [year, month] = [bought[0], periods[periods.indexOf(bought[0]) - 1]];
  const switches = (period, before = periods[periods.indexOf(period) - 1]) =>
    before?.cycle === 'monthly' && period.cycle === 'annual' && period.from < before.to;
  const isSwitch = switches(year) && !bought.includes(month);
  const undone = isSwitch && (year.charge || year.balanceCents > 0) ? [month, ...bought] : bought;
  /** The latest payment before the spend, or the one before a switch that has brought no refill yet. */
  function payerOf({ time, pro }) {
    const paid = undone.filter((period) => paidAtOf(period) <= time);
    const early = paid.findIndex((period) => switches(period) && pro.refilledAt <= paidAtOf(period));
    return early < 0 ? paid.at(-1) : paid[early - 1];
  }
  return undone.flatMap((period) => {
    const spends = [...writer.requests].filter(
      ([requestId, { pro, time }]) =>
        (pro?.id === subscriptionId || (pro?.run === run && time <= confirmedAt)) &&
        !released.has(requestId) &&
        payerOf({ time, pro }) === period,
    );
    const months = Math.max(1, Math.round((period.to - period.from) / (30.4375 * DAY)));
    // In the millisecond of the confirmation, another subscription's spend can be a successor's.
    const certain = spends.filter(
      ([, request]) => !request.released && (request.pro.id === subscriptionId || request.time < confirmedAt),
    );
    // A payment is shared out by the largest month that was spent from.
    const limitsOf = (those) => those.map(([, { pro }]) => pro.limit);
    const smallest = certain.length > 0 ? Math.max(...limitsOf(certain)) : Math.min(...limitsOf(spends));
    const largest = Math.max(...limitsOf(spends));
    const isCutShort = isSwitch && period === month;
    const passed = isCutShort ? (year.from - month.from) / (month.to - month.from) : 0;
    const range = (cents) => {
      const back = ({ length }, limit) =>
        Math.min(cents - Math.floor(cents * passed), length > 0 ? lessShare(cents, length, months * limit) : cents);
      const least = isCutShort && year.charge?.disputes.length ? 0 : back(spends, smallest);
      return { least, most: back(certain, largest) };
    };
    const { charge, balanceCents } = period;
    const toBalance = { ...range(Math.max(0, balanceCents)), ...(charge?.disputes.length && { least: 0 }) };
    return { paymentId: charge?.id, ...range(charge?.cents ?? 0), toBalance };
  });
}

const everyRefund = (writer, customers) =>
  [...writer.withdrawals.values()]
    .flatMap((withdrawal) => refundsOf(writer, withdrawal, customers))
    .filter(({ paymentId }) => paymentId);

/** A deleted customer has no balance to put anything back into. */
function judgeBalance(writer, withdrawal, customers) {
  const { subscriptionId } = withdrawal;
  const owner = customers.find(({ subscriptions }) => subscriptions.some(({ id }) => id === subscriptionId));
  const restored = sumBy(
    owner.restorations.filter((each) => each.subscriptionId === subscriptionId),
    'amountCents',
  );
  const shares = refundsOf(writer, withdrawal, customers).map(({ toBalance }) => toBalance);
  const [least, most] = [owner.deleted ? 0 : sumBy(shares, 'least'), sumBy(shares, 'most')];
  demand(least <= restored && restored <= most, EXACT, { least, most, restored });
}

/** Whether a withdrawal stands behind this order. It may have joined one that is still open. */
export function explainsOrder(writer, customers, paymentId, totalCents) {
  const refund = everyRefund(writer, customers).find((each) => each.paymentId === paymentId);
  if (!refund) return false;
  const most = Math.max(refund.most, writer.orderedCents.get(paymentId) ?? 0);
  demand(refund.least <= totalCents && totalCents <= most, EXACT, { ...refund, totalCents });
  return true;
}

/** Once the faults have stopped. */
export function judgeWithdrawals(writer, customers) {
  for (const withdrawal of writer.withdrawals.values()) {
    const { subscriptionId, done } = withdrawal;
    demand(done, 'A confirmed withdrawal is carried out');
    const runs = subscriptionsOf(customers).some(({ id, running }) => running && id === subscriptionId);
    demand(!runs, 'A withdrawal ends what it bought', subscriptionId);
    if (subscriptionId) judgeBalance(writer, withdrawal, customers);
  }
  const charges = customers.flatMap((customer) => customer.charges);
  for (const { paymentId, least } of everyRefund(writer, customers)) {
    const charge = charges.find(({ id }) => id === paymentId);
    const isRefused = charge.refusesRefunds || charge.hadRefundFail;
    const isLeft = charge.disputes.length > 0 || (isRefused && (writer.deletion || operatorKnows(writer, paymentId)));
    demand(charge.refundedCents >= least || isLeft, EXACT, { least, charge });
  }
}

export const isStatementMail = ({ subject }) =>
  /^(Complete|We have received|What goes back to you after) your withdrawal/.test(subject);

export function noteStatementMail({ statements }, { text }) {
  const code = /code=(\S+)/.exec(text)?.[1];
  if (code) statements.push(code);
}
