import { demand, demandSame } from '../violation.ts';
import { subscriptionsOf } from './provider.ts';
import { operatorKnows } from './reports.ts';
import { overlap, sortOut } from './standing.ts';
import { HOUR, SECOND } from './terms.ts';

// Judged on the provider's charges as they finally stand, whatever the server saw or believed.

const lengthOf = ({ from, to }) => to - from;

/** The time that a period's cents stand for. */
const timeWorth = (period, cents) => (lengthOf(period) * cents) / period.charge.cents;

/** The time that a period bought and that its subscription lived to give. */
const served = ({ endedAt }, { from, to }) => ({ from, to: Math.min(to, endedAt ?? Infinity) });

const bankObjects = ({ refusesRefunds, hadRefundFail, disputes }) =>
  refusesRefunds || hadRefundFail || disputes.length > 0;

const charged = ({ periods }) => periods.filter(({ charge }) => charge?.kept && !charge.chargedBack);

/**
 * Time that two subscriptions were both charged for is given back, to the cent.
 * Where the bank, the operator's own terms or a payment after the end stand in the way, it is reported.
 */
function judgePair(writer, older, younger, count) {
  const together = younger.startedAt < (older.endedAt ?? Infinity);
  demand(!(together && older.sessionId && younger.sessionId), 'Two checkouts never make two subscriptions');
  for (const first of charged(older)) {
    for (const second of charged(younger)) {
      const doubled = overlap(served(older, first), served(younger, second));
      if (doubled === 0) continue;
      const givenBack = [first, second].reduce((sum, each) => sum + timeWorth(each, each.charge.refundedCents + 1), 0);
      if (givenBack >= doubled) continue;
      const charges = [first.charge, second.charge];
      const isHindered =
        charges.some(bankObjects) ||
        [older, younger].some(
          ({ id, endedAt }, index) => writer.unusualIds.has(id) || charges[index].paidAt >= (endedAt ?? Infinity),
        );
      const known = charges.some(({ id }) => operatorKnows(writer, id));
      demand(isHindered && known, 'Nobody pays twice', {
        first,
        second,
        ends: [older.endedAt, younger.endedAt],
        known,
      });
      count('payment made twice left to the operator');
    }
  }
}

function cameAfterCancelling({ cancellations }, { id, cancelledAt }, { charge: { paidAt } }) {
  const own = cancellations.filter(({ subscriptionId }) => subscriptionId === id);
  // The one that stood at the time of the charge may have been withdrawn since, and followed by another.
  const stoodThen = own.some(({ at, withdrawnAt }) => at < paidAt && paidAt <= withdrawnAt);
  return stoodThen || paidAt > (cancelledAt ?? own.at(-1)?.at);
}

/** The server refunds only time that was paid for twice or never given, and what should not have been charged. */
function judgeRefunds(writer, subscription, others, count) {
  for (const period of subscription.periods.filter(({ charge }) => charge)) {
    const { id, refundedCents, cents, paidAt } = period.charge;
    const ours = refundedCents - (writer.goodwill.get(id) ?? 0);
    if (ours <= 0 || paidAt > writer.deletion?.at) continue;
    demand(subscription.endedAt !== null, 'A refunded subscription ends', period);
    if (cameAfterCancelling(writer, subscription, period)) {
      count('charge after a cancellation refunded');
      continue;
    }
    const dropped = writer.dropped.get(subscription.id);
    // Whatever time it is for, a payment gives nothing if its subscription had stopped counting without it.
    if (dropped && !dropped.paidIds.includes(period.id)) continue;
    // A renewal is charged an hour into its period, and counts as paid until then.
    const paidElsewhere = others.flatMap(({ periods }) => periods).map(({ from, to }) => ({ from, to: to + HOUR }));
    const used = served({ endedAt: Math.min(subscription.endedAt, dropped?.at ?? Infinity) }, period);
    const doubled = paidElsewhere.reduce((sum, each) => sum + overlap(used, each), 0);
    const owed = doubled + Math.min(lengthOf(period), period.to - used.to);
    const isSecond = period.from >= dropped?.at || paidElsewhere.some((each) => overlap(period, each) > 0);
    const rightly = isSecond && timeWorth(period, ours - 1) <= owed;
    demand(rightly, 'Only what was paid twice is refunded', { period, endedAt: subscription.endedAt, paidElsewhere });
    count(refundedCents < cents ? 'second subscription refunded in part' : 'second subscription refunded');
  }
}

/** Each charge is refunded in full. One that `mayBeLeft` can be reported instead. */
function demandGivenBack(writer, charges, rule, mayBeLeft = bankObjects) {
  const isLeft = (charge) => mayBeLeft(charge) && operatorKnows(writer, charge.id);
  const kept = charges.filter((each) => each?.kept && !each.chargedBack && !isLeft(each));
  demand(kept.length === 0, rule, kept);
}

function judgeDeletion(writer, charges, count) {
  const { at, submitted } = writer.deletion;
  // A payment that the buyer made before deleting can still settle afterwards.
  const late = charges.filter(({ paidAt, sessionId }) => paidAt > at && !submitted.has(sessionId));
  demandGivenBack(writer, late, 'Nobody pays after deleting their account');
  if (late.length > 0) count('charge after a deletion refunded');
}

function judgeCancellation(writer, { subscriptionId, at, withdrawnAt }, subscriptions) {
  const { periods, invoices, periodEnd } = subscriptions.find(({ id }) => id === subscriptionId);
  const lastId = invoices.findLast(({ to }) => to === periodEnd).id;
  // Whoever renews after all wants the period that they are in.
  const isUnwanted = ({ id, from, charge }) =>
    withdrawnAt
      ? from > at && from < withdrawnAt - (withdrawnAt % SECOND)
      : from > at || (id === lastId && charge?.paidAt > at);
  const late = periods.filter((period) => period.isRenewal && isUnwanted(period)).map(({ charge }) => charge);
  // One that no sync saw before the subscription ended is the operator's to settle.
  const mayBeLeft = (charge) => bankObjects(charge) || !writer.refunded.has(subscriptionId);
  demandGivenBack(writer, late, 'Nobody pays after cancelling', mayBeLeft);
}

function judgeMonths({ proMonths, goodwill }, periods) {
  // A full discount, a credit balance or the operator's word pays without a charge.
  const standing = periods.filter(({ charge }) => !charge || charge.kept || goodwill.has(charge.id));
  for (const startedAt of proMonths) {
    const refunded = periods.find(
      ({ charge, from, to }) => charge && !charge.kept && from <= startedAt && startedAt < to,
    );
    // A refund is rounded to the cent, so it can take the payment for half a cent's time with it.
    const latest = startedAt + (refunded ? timeWorth(refunded, 0.5) : 0);
    // That time may be the last that was paid for, if it was refunded only because the rest was paid twice.
    const wasLastOfDoubled = refunded && refunded.to <= latest && standing.some((each) => overlap(each, refunded) > 0);
    const isPaid = wasLastOfDoubled || standing.some(({ from, to }) => from <= latest && startedAt < to);
    demand(isPaid, 'Every month of Pro has a payment behind it', { startedAt, periods });
  }
}

export function judgeMoney(writer, customers, count) {
  const subscriptions = subscriptionsOf(customers).toSorted((a, b) => a.startedAt - b.startedAt);
  subscriptions.forEach((subscription, index) => {
    for (const older of subscriptions.slice(0, index)) judgePair(writer, older, subscription, count);
    judgeRefunds(writer, subscription, subscriptions.toSpliced(index, 1), count);
    const afterItsEnd = subscription.periods
      .map(({ charge }) => charge)
      .filter((each) => each?.paidAt > (subscription.endedAt ?? Infinity));
    demandGivenBack(writer, afterItsEnd, 'Nobody pays for a subscription that has ended', () => true);
  });
  if (writer.deletion)
    judgeDeletion(
      writer,
      customers.flatMap(({ charges }) => charges),
      count,
    );
  for (const cancellation of writer.cancellations) judgeCancellation(writer, cancellation, subscriptions);
  judgeMonths(
    writer,
    subscriptions.flatMap(({ periods }) => periods),
  );
}

const TERMS = ['id', 'failed', 'cycle', 'nextCycle', 'nextCents', 'periodEnd', 'cancelAt', 'paidUntil'];

const termsOf = (subscription) => subscription && TERMS.map((term) => subscription[term]);

/** For a writer whose account should by now match the provider, with nothing else going on. */
export function demandInStep(writer, customers, time, rule) {
  const { plan } = writer;
  const { counting, held, endings } = sortOut(subscriptionsOf(customers), writer, time);
  demandSame([termsOf(plan.subscription), plan.held?.id], [termsOf(counting ?? null), held?.id], rule);
  for (const [id, reason] of endings) demand(false, `A subscription is ended for ${reason}`, id);
  demand(!plan.untold, 'The end of Pro is mailed');
}
