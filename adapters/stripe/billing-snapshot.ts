import type Stripe from 'stripe';
import type { BillingSnapshot, PaidPack, ProviderSubscription } from '#ports/server/payments.ts';
import { isFromCheckout, isPackCheckout } from './checkouts.ts';
import { emptyIfDeleted, isDeleted } from './deleted-customers.ts';
import { findPaidThrough, successfulCharge } from './invoices.ts';
import { cycleOf, everyPage, expanded, idOf, itemOf, PAGE, toDate } from './objects.ts';
import { cancellationTime, statusOf } from './subscriptions.ts';

const CHECKOUT_LAG_MS = 10 * 60_000;

const dateOrNull = (seconds: number | null) => (seconds === null ? null : toDate(seconds));

/** A schedule stays attached after its switch, so only a phase that is still to come counts. */
async function findNextCycle(stripe: Stripe, subscription: Stripe.Subscription) {
  const item = itemOf(subscription);
  const phase = expanded(subscription.schedule)?.phases.find((each) => each.start_date >= item.current_period_end);
  const price = phase?.items[0]?.price;
  const cycle = price ? cycleOf(await stripe.prices.retrieve(idOf(price))) : null;
  return cycle === cycleOf(item.price) ? null : cycle;
}

function describeCheckout(session: Stripe.Checkout.Session, paidAt: Date): ProviderSubscription['checkout'] {
  const wording = session.custom_text.terms_of_service_acceptance?.message;
  const isAccepted = session.consent?.terms_of_service === 'accepted';
  // Stripe keeps no time for the tick, but the form that holds it is what creates the subscription.
  return { sessionId: session.id, consent: wording && isAccepted ? { wording, acceptedAt: paidAt } : null };
}

/**
 * Stripe activates a subscription a moment before it completes the checkout. Credits granted in between would have no
 * receipt, so the subscription counts as unpaid until then. The checkout's own webhook follows.
 */
const isAheadOfCheckout = (subscription: Stripe.Subscription) =>
  isFromCheckout(subscription) &&
  subscription.status === 'active' &&
  Date.now() - toDate(subscription.created).getTime() < CHECKOUT_LAG_MS;

async function describeSubscription(
  stripe: Stripe,
  subscription: Stripe.Subscription,
  sessions: Stripe.Checkout.Session[],
): Promise<ProviderSubscription> {
  const { price, current_period_start: periodStart, current_period_end: periodEnd } = itemOf(subscription);
  const session = sessions.find((each) => each.subscription && idOf(each.subscription) === subscription.id);
  const status = !session && isAheadOfCheckout(subscription) ? 'incomplete' : statusOf(subscription);
  const hasEnded = status === 'ended';
  const isRunning = !hasEnded && status !== 'incomplete';
  const startedAt = toDate(subscription.start_date);
  return {
    id: subscription.id,
    status,
    cycle: cycleOf(price),
    nextCycle: hasEnded ? null : await findNextCycle(stripe, subscription),
    amountCents: price.unit_amount ?? 0,
    currency: price.currency,
    startedAt,
    periodStart: toDate(periodStart),
    periodEnd: toDate(periodEnd),
    paidThrough: isRunning ? dateOrNull(await findPaidThrough(stripe, subscription.id)) : null,
    cancelAt: hasEnded ? null : dateOrNull(cancellationTime(subscription)),
    checkout: session ? describeCheckout(session, startedAt) : null,
  };
}

function describeDispute({ id, amount, status }: Stripe.Dispute): PaidPack['disputes'] {
  // A warning is a bank's question, and no money has moved.
  if (status.startsWith('warning_')) return [];
  if (status === 'won' || status === 'prevented') return [{ id, amountCents: amount, status: 'won' }];
  return [{ id, amountCents: amount, status: status === 'lost' ? 'lost' : 'open' }];
}

async function describePack(stripe: Stripe, session: Stripe.Checkout.Session): Promise<PaidPack[]> {
  const charge = session.payment_status === 'paid' ? successfulCharge(session.payment_intent) : null;
  if (!charge) return [];
  const disputes = charge.disputed ? await everyPage(stripe.disputes.list({ charge: charge.id, ...PAGE })) : [];
  return [
    {
      sessionId: session.id,
      amountCents: charge.amount,
      refundedCents: charge.amount_refunded,
      disputes: disputes.toReversed().flatMap(describeDispute),
    },
  ];
}

export async function fetchBilling(stripe: Stripe, customer: string): Promise<BillingSnapshot> {
  const oldestFirst = async <Item>(list: Stripe.ApiListPromise<Item>) =>
    (await emptyIfDeleted(stripe, customer, everyPage(list))).toReversed();
  const expand = ['data.payment_intent.latest_charge'];
  const [customerDeleted, subscriptions, sessions] = await Promise.all([
    isDeleted(stripe, customer),
    oldestFirst(stripe.subscriptions.list({ customer, status: 'all', expand: ['data.schedule'], ...PAGE })),
    oldestFirst(stripe.checkout.sessions.list({ customer, status: 'complete', expand, ...PAGE })),
  ]);
  const [described, packs] = await Promise.all([
    Promise.all(subscriptions.map((subscription) => describeSubscription(stripe, subscription, sessions))),
    Promise.all(sessions.filter(isPackCheckout).map((session) => describePack(stripe, session))),
  ]);
  return { customerDeleted, subscriptions: described, packs: packs.flat() };
}
