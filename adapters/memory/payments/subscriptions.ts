import { AppError } from '#ports/errors.ts';
import type { Offer } from '#ports/server/payments.ts';
import { byId, emit, newId, refusal, type Change } from './change.ts';
import { refund, refundableCents } from './charges.ts';
import { invoicesOf, issueInvoice, paidThrough, payInvoice, voidInvoice } from './invoices.ts';
import type { Checkout, Subscription } from './records.ts';
import { monthsAfter } from './time.ts';

const monthsPerPeriod = (offer: Offer) => (offer.cycle === 'annual' ? 12 : 1);

const firstPeriod = (offer: Offer, now: number) => ({
  offer,
  nextOffer: null,
  anchor: now,
  periodsSinceAnchor: 1,
  periodStart: now,
  periodEnd: monthsAfter(now, monthsPerPeriod(offer)),
});

export const isRunning = ({ status }: Subscription): boolean => status === 'active' || status === 'past_due';

function requireRunning(subscription: Subscription): void {
  if (!isRunning(subscription)) throw refusal('This subscription is not running.');
}

export function startSubscription(change: Change, checkout: Checkout): void {
  const subscription: Subscription = {
    id: newId(change, 'sub'),
    checkoutId: checkout.id,
    status: 'incomplete',
    startedAt: change.now,
    ...firstPeriod(checkout.offer, change.now),
    cancelAt: null,
    cancelAtPeriodEnd: false,
    endedAt: null,
  };
  change.customer.subscriptions.push(subscription);
  issueInvoice(change, subscription, 'subscription_create');
  emit(change, 'customer.subscription.created', subscription);
}

export function startNextPeriod(change: Change, subscription: Subscription): void {
  if (subscription.nextOffer) {
    Object.assign(subscription, firstPeriod(subscription.nextOffer, change.now));
  } else {
    const months = ++subscription.periodsSinceAnchor * monthsPerPeriod(subscription.offer);
    subscription.periodStart = subscription.periodEnd;
    subscription.periodEnd = monthsAfter(subscription.anchor, months);
  }
  emit(change, 'customer.subscription.updated', subscription);
}

/** Nothing more is collected, though an invoice that is open stays so. */
export function endSubscription(change: Change, subscription: Subscription): void {
  if (subscription.endedAt !== null) return;
  const neverPaid = subscription.status === 'incomplete';
  subscription.status = neverPaid ? 'incomplete_expired' : 'canceled';
  subscription.endedAt = change.now;
  subscription.nextOffer = null;
  if (neverPaid) byId(change.customer.checkouts, subscription.checkoutId).payment = 'failed';
  for (const invoice of invoicesOf(change.customer, subscription)) {
    invoice.nextAttemptAt = null;
    if (neverPaid) voidInvoice(change, invoice);
  }
  emit(change, neverPaid ? 'customer.subscription.updated' : 'customer.subscription.deleted', subscription);
}

export function scheduleCancellation(change: Change, subscription: Subscription, from: 'api' | 'portal'): void {
  requireRunning(subscription);
  if (subscription.cancelAt !== null) return;
  subscription.cancelAt = subscription.periodEnd;
  subscription.cancelAtPeriodEnd = from === 'api';
  subscription.nextOffer = null;
  emit(change, 'customer.subscription.updated', subscription);
}

export function undoCancellation(change: Change, subscription: Subscription): void {
  requireRunning(subscription);
  if (subscription.cancelAt === null) return;
  subscription.cancelAt = null;
  subscription.cancelAtPeriodEnd = false;
  emit(change, 'customer.subscription.updated', subscription);
}

export function refundAndEnd(change: Change, subscription: Subscription): void {
  const invoices = invoicesOf(change.customer, subscription);
  for (const charge of change.customer.charges) {
    const paidForIt = invoices.some((invoice) => invoice.id === charge.invoiceId);
    if (paidForIt && refundableCents(charge) > 0) refund(change, charge);
  }
  voidAndEnd(change, subscription);
}

export function endIfUnpaid(change: Change, subscription: Subscription, knownPaidThrough: number): void {
  if ((paidThrough(change.customer, subscription) ?? 0) <= knownPaidThrough) voidAndEnd(change, subscription);
}

function voidAndEnd(change: Change, subscription: Subscription): void {
  endSubscription(change, subscription);
  for (const invoice of invoicesOf(change.customer, subscription)) {
    if (invoice.status === 'open') voidInvoice(change, invoice);
  }
}

function requireRenewing(subscription: Subscription): void {
  requireRunning(subscription);
  if (subscription.cancelAt !== null) throw refusal('Renew the subscription before you change its plan.');
}

/** What the rest of the period is worth, by the second. */
export function unusedCents({ offer, periodStart, periodEnd }: Subscription, at: number): number {
  if (at < periodStart || at > periodEnd) throw refusal('This quote is out of date. Please ask for a new one.');
  return Math.round((offer.amountCents * (periodEnd - at)) / (periodEnd - periodStart));
}

export function requireUpgradable({ customer }: Change, subscription: Subscription): void {
  requireRenewing(subscription);
  if (subscription.offer.cycle === 'annual') throw refusal('This subscription is already annual.');
  if (paidThrough(customer, subscription) !== subscription.periodEnd) {
    throw refusal('The plan can be changed once this period has been paid for.');
  }
}

export function switchNow(change: Change, subscription: Subscription, offer: Offer, quotedAt: number): void {
  const creditCents = unusedCents(subscription, quotedAt);
  if (change.customer.cardDeclines) throw new AppError('permission-denied', 'Your card was declined.');
  Object.assign(subscription, firstPeriod(offer, change.now));
  const invoice = issueInvoice(change, subscription, 'subscription_update');
  invoice.creditCents = creditCents;
  emit(change, 'customer.subscription.updated', subscription);
  payInvoice(change, invoice);
}

export function scheduleSwitch(change: Change, subscription: Subscription, offer: Offer): void {
  const isSwitch = offer.cycle !== subscription.offer.cycle;
  if (isSwitch) requireRenewing(subscription);
  else requireRunning(subscription);
  if (isSwitch && offer.cycle === 'annual') throw refusal('A switch to annual starts at once and cannot be scheduled.');
  if (isSwitch === (subscription.nextOffer !== null)) return;
  subscription.nextOffer = isSwitch ? offer : null;
  emit(change, isSwitch ? 'subscription_schedule.updated' : 'subscription_schedule.released', subscription);
}
