import type Stripe from 'stripe';
import type { BillingSnapshot, ProviderSubscription } from '#ports/server/payments.ts';
import { isFromCheckout, isPackCheckout } from './checkouts.ts';
import { emptyIfDeleted } from './deleted-customers.ts';
import { holdOf, odditiesOf, presentInvoiceOf } from './departures.ts';
import { fetchInvoices, subscriptionIdOf } from './invoices.ts';
import { discountEndOf, includedTaxShareOf, nextChargeOf, taxOf } from './next-charge.ts';
import { cycleOf, dateOrNull, everyPage, expanded, idOrNull, itemOf, PAGE, timeOf, toDate } from './objects.ts';
import { findOpenRenewal } from './open-renewals.ts';
import { discountedPriceOf, paidPeriodsOf } from './paid-periods.ts';
import { describePack, describePayment, isCollected } from './payments.ts';
import { fetchNextPhase } from './schedules.ts';
import { isBeingEnded } from './stopped-invoices.ts';
import { cancellationTime, statusOf, SUBSCRIPTION_PARTS } from './subscriptions.ts';

const CHECKOUT_LAG_MS = 10 * 60_000;

interface CustomerRecords {
  asOf: Date;
  sessions: Stripe.Checkout.Session[];
  invoices: Stripe.Invoice[];
  charges: Stripe.Charge[];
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
const isAheadOfCheckout = (subscription: Stripe.Subscription, asOf: Date) =>
  isFromCheckout(subscription) &&
  subscription.status === 'active' &&
  asOf.getTime() - toDate(subscription.created).getTime() < CHECKOUT_LAG_MS;

/** What only a running subscription has. */
async function describeOutlook(stripe: Stripe, subscription: Stripe.Subscription, invoices: Stripe.Invoice[]) {
  const next = await fetchNextPhase(stripe, subscription);
  const nextPrice = next?.items[0]?.price;
  const switchesTo = nextPrice && cycleOf(nextPrice) !== cycleOf(itemOf(subscription).price) ? nextPrice : null;
  const present = presentInvoiceOf(subscription, invoices);
  const cancelAt = dateOrNull(cancellationTime(subscription));
  const renews = cancelAt === null || cancelAt > toDate(itemOf(subscription).current_period_end);
  // Voiding its invoice makes a subscription active again. If we did that, the ending has still to be finished.
  const isHalfEnded = present?.status === 'void' && isBeingEnded(present);
  return {
    status: isHalfEnded ? 'past_due' : statusOf(subscription),
    nextCycle: switchesTo && cycleOf(switchesTo),
    nextAmountCents: switchesTo && switchesTo.unit_amount,
    cancelAt,
    nextCharge: renews ? await nextChargeOf(stripe, { subscription, invoices }, next) : null,
    discountEndsAt: renews && !next ? discountEndOf({ subscription, invoices }) : null,
    discountedCents: present ? discountedPriceOf(present) : null,
    openRenewal: await findOpenRenewal(stripe, subscription, invoices),
    hold: holdOf(subscription, present),
    oddities: odditiesOf(subscription, next),
  };
}

const NO_OUTLOOK = {
  nextCycle: null,
  nextAmountCents: null,
  cancelAt: null,
  nextCharge: null,
  discountEndsAt: null,
  discountedCents: null,
  openRenewal: null,
  hold: null,
};

async function describeSubscription(
  stripe: Stripe,
  subscription: Stripe.Subscription,
  records: CustomerRecords,
): Promise<ProviderSubscription> {
  const { price, current_period_start: periodStart, current_period_end: periodEnd } = itemOf(subscription);
  const invoices = records.invoices.filter((invoice) => subscriptionIdOf(invoice) === subscription.id);
  const session = records.sessions.find((each) => idOrNull(each.subscription) === subscription.id);
  const status = !session && isAheadOfCheckout(subscription, records.asOf) ? 'incomplete' : statusOf(subscription);
  const isRunning = status === 'active' || status === 'past_due';
  const paidPeriods = status === 'incomplete' ? [] : paidPeriodsOf(subscription, invoices, records.charges);
  const startedAt = toDate(subscription.start_date);
  return {
    id: subscription.id,
    cycle: cycleOf(price),
    amountCents: price.unit_amount ?? 0,
    currency: price.currency,
    tax: taxOf(subscription),
    includedTaxShare: includedTaxShareOf(invoices),
    startedAt,
    endedAt: dateOrNull(subscription.ended_at),
    cancelRequestedAt: cancellationTime(subscription) === null ? null : dateOrNull(subscription.canceled_at),
    periodStart: toDate(periodStart),
    periodEnd: toDate(periodEnd),
    paidPeriods,
    paidThrough: paidPeriods.at(-1)?.end ?? null,
    checkout: session ? describeCheckout(session, startedAt) : null,
    ...(isRunning ? await describeOutlook(stripe, subscription, invoices) : { ...NO_OUTLOOK, status, oddities: [] }),
  };
}

/** One request, which brings the customer along. Without a subscription it takes a second, and no invoices are needed. */
async function fetchSubscriber(stripe: Stripe, id: string) {
  const expand = SUBSCRIPTION_PARTS.map((part) => `data.${part}`);
  const list = stripe.subscriptions.list({ customer: id, status: 'all', expand, ...PAGE });
  const subscriptions = (await emptyIfDeleted(stripe, id, everyPage(list))).toReversed();
  const owner = expanded(subscriptions[0]?.customer);
  if (owner) return { customer: owner, subscriptions, asOf: timeOf(await list) };
  const customer = await stripe.customers.retrieve(id);
  return { customer, subscriptions, asOf: timeOf(customer) };
}

export async function fetchBilling(stripe: Stripe, id: string): Promise<BillingSnapshot> {
  const oldestFirst = async <Item>(list: Stripe.ApiListPromise<Item>) =>
    (await emptyIfDeleted(stripe, id, everyPage(list))).toReversed();
  const { customer, subscriptions, asOf } = await fetchSubscriber(stripe, id);
  const [sessions, invoices] = await Promise.all([
    oldestFirst(stripe.checkout.sessions.list({ customer: id, status: 'complete', ...PAGE })),
    subscriptions.length > 0 ? emptyIfDeleted(stripe, id, fetchInvoices(stripe, { customer: id })) : [],
  ]);
  // Read last, so that whatever was seen as paid has its charge.
  const listed = await oldestFirst(stripe.charges.list({ customer: id, expand: ['data.refunds'], ...PAGE }));
  const charges = listed.filter(isCollected);
  const packSessions = sessions.filter(isPackCheckout);
  const [described, payments] = await Promise.all([
    Promise.all(subscriptions.map((each) => describeSubscription(stripe, each, { asOf, sessions, invoices, charges }))),
    Promise.all(charges.map((charge) => describePayment(stripe, charge, { invoices, packSessions }))),
  ]);
  return {
    customerDeleted: customer.deleted === true,
    subscriptions: described,
    packs: packSessions.flatMap((session) => describePack(session, payments)),
    payments,
    hasPendingPayment: listed.some(({ status }) => status === 'pending'),
    asOf,
    // Stripe's balance is what the customer owes.
    creditBalanceCents: customer.deleted ? 0 : 0 - customer.balance,
  };
}
