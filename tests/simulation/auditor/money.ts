import { demand, demandSame } from '../violation.ts';
import { lastsUntil } from './provider.ts';
import { CENTS } from './terms.ts';

// Judged on the provider's charges as they finally stand, whatever the server saw or believed.

const isKept = ({ kept }) => kept;

/** The time that a charge bought and that its subscription lived to give. */
const served = (subscription, { from, to }) => ({ from, to: Math.min(to, subscription.endedAt ?? Infinity) });

const overlap = (a, b) => Math.max(a.from, b.from) < Math.min(a.to, b.to);

const paidTwice = (older, younger) =>
  older.charges
    .filter(isKept)
    .some((first) =>
      younger.charges.filter(isKept).some((second) => overlap(served(older, first), served(younger, second))),
    );

export const usedSubscriptionId = ({ plan }) => (plan.subscription ?? plan.lapsed?.subscription)?.id;

function judgeSubscriptions(writer, subscriptions, count) {
  subscriptions.forEach((subscription, index) => {
    const older = subscriptions.slice(0, index);
    for (const first of older.filter((each) => paidTwice(each, subscription))) {
      const known = writer.duplicateIds.has(subscription.id) || writer.duplicateIds.has(first.id);
      demand(!known && !(first.running && subscription.running), 'Nobody pays twice', { first, subscription });
      count('known limit: two were paid, and one ended before any sync');
    }
    const bought = subscription.charges.filter(({ paidAt }) => !(paidAt > writer.deletion?.at));
    if (bought.some(({ kept }) => !kept)) {
      const isDuplicate = older.some((each) => writer.seenTogether.has(`${each.id} ${subscription.id}`));
      const unusedAtDeletion =
        writer.deletion && writer.seenTogether.has(`${subscription.id} ${usedSubscriptionId(writer)}`);
      demand(isDuplicate || unusedAtDeletion, 'Of two subscriptions, only the younger is refunded', subscription);
      demand(subscription.endedAt !== null, 'A refunded subscription ends', subscription);
      count('second subscription refunded');
    }
    const cutShort = subscription.charges.some(({ kept, to }) => kept && to > (subscription.endedAt ?? Infinity));
    const asked = writer.deletion || writer.endedInDashboard.has(subscription.id);
    demand(!cutShort || asked, 'Paid time is never cut short', subscription);
  });
}

function judgeDeletion({ deletion }, charges, count) {
  // A payment that the buyer made before deleting can still settle afterwards.
  const late = charges.filter(({ paidAt, sessionId }) => paidAt > deletion.at && !deletion.submitted.has(sessionId));
  demand(!late.some(isKept), 'Nobody pays after deleting their account', late);
  if (late.length > 0) count('charge after a deletion refunded');
}

export function judgeMoney(writer, customers, count) {
  const charges = customers.flatMap((customer) => customer.charges);
  const subscriptions = customers.flatMap((customer) => customer.subscriptions);
  judgeSubscriptions(writer, subscriptions, count);
  if (writer.deletion) judgeDeletion(writer, charges, count);

  for (const startedAt of writer.proMonths) {
    const covering = charges.filter(({ from, to }) => from <= startedAt && startedAt < to);
    if (covering.some(isKept)) continue;
    // The rules refund a duplicate in full, so a refill that it paid for before any sync saw the pair is lost money.
    const refilledDuplicate = covering.some(
      (each) => writer.duplicateIds.has(each.subscriptionId) && each.from < startedAt,
    );
    demand(refilledDuplicate, 'Every month of Pro has a payment behind it', { startedAt, charges });
    count('known limit: a duplicate refilled before any sync');
  }
  for (const { subscriptionId, at, withdrawnAt = Infinity } of writer.cancellations) {
    const late = charges.find((each) => each.subscriptionId === subscriptionId && each.from > at);
    demand(!late || late.from >= withdrawnAt - (withdrawnAt % 1000), 'Nobody pays after cancelling', late);
  }
}

export function judgeUpgrade(before, charge, quote) {
  const { periodStart, periodEnd } = before;
  const unusedCents = (CENTS.monthly * (periodEnd - Date.parse(quote.quotedAt))) / (periodEnd - periodStart);
  const fair = Math.abs(CENTS.annual - unusedCents - charge.cents) <= 0.51;
  demand(fair && charge.cents === quote.amountDueCents, 'A switch costs what its preview said', { charge, quote });
}

/** For a writer whose account has just been synced, with nothing else going on. */
export function demandInStep(writer, customers, time) {
  const running = customers.flatMap(({ subscriptions }) => subscriptions).filter((each) => each.running);
  demand(running.length <= 1, 'A writer has one subscription', running);
  const [subscription] = running;
  demand(!subscription || time < lastsUntil(subscription), 'A card is not tried once Pro has ended', subscription);
  demandSame(writer.plan.subscription, subscription ?? null, 'A sync matches the provider');
}
