import { GRACE } from './terms.ts';

// Which of a writer's subscriptions gives Pro, which may be ended, and which has to be left alone.

/** When Pro ends if nothing more is paid. */
export const lastsUntil = ({ paidUntil, cancelAt, failed }) =>
  Math.min(cancelAt ?? Infinity, paidUntil + (cancelAt !== null && failed ? 0 : GRACE));

/** The writer cancelled inside a period before it was charged, and the charge has come all the same. */
export function wasChargedLate({ cancelledAt, periods }) {
  const { from, charge } = periods.at(-1);
  return cancelledAt >= from && charge?.paidAt > cancelledAt;
}

/** Why a running subscription has to end, if it has to, apart from being a second one. */
function reasonToEnd(subscription, heldId, time) {
  if (subscription.chargedBack) return 'a lost dispute';
  if (subscription.cancelledAt >= subscription.paidUntil || wasChargedLate(subscription))
    return 'a cancellation before the charge';
  // The first renewal after a hold has a grace of its own.
  const graceEnd = Math.max(
    lastsUntil(subscription),
    subscription.id === heldId ? subscription.periodStart + GRACE : 0,
  );
  return subscription.failed && time >= graceEnd ? 'a failed payment' : null;
}

export const overlap = (a, b) => Math.max(0, Math.min(a.to, b.to) - Math.max(a.from, b.from));

const endOf = ({ endedAt }) => endedAt ?? Infinity;

export const ranTogether = (a, b) =>
  a.startedAt <= endOf(b) &&
  b.startedAt <= endOf(a) &&
  a.periods.some((first) => b.periods.some((second) => overlap(first, second) > 0));

/** `endings` gives the reason for each that may be ended. */
export function sortOut(subscriptions, { refunded, plan }, time) {
  const endings = new Map();
  const [live, lapsed] = [[], []];
  for (const each of subscriptions.toSorted((a, b) => a.startedAt - b.startedAt)) {
    if (!each.running) continue;
    const reason = refunded.get(each.id) ?? reasonToEnd(each, plan.held?.id, time);
    if (reason) endings.set(each.id, reason);
    else if (time < lastsUntil(each)) live.push(each);
    else if (time < (each.cancelAt ?? Infinity)) lapsed.push(each);
  }
  const counting = live.find(({ paidUntil, failed, held }) => time < paidUntil || !(failed || held)) ?? live[0];
  for (const each of live) if (each !== counting && !each.odd) endings.set(each.id, 'a duplicate');
  return { counting, held: counting ? undefined : lapsed[0], endings };
}
