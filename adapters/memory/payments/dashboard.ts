import type { BillingCycle } from '#ports/records/account.ts';
import type { Offer } from '#ports/server/payments.ts';
import { cardOnFile } from './cards.ts';
import { emit, newId, refusal, requireCents, requireCustomer, type Change } from './change.ts';
import { refund, takePayment } from './charges.ts';
import { collectInvoice, tryCard } from './collecting.ts';
import * as invoices from './invoices.ts';
import { firstPeriod, replacePeriod } from './periods.ts';
import { billFor, newDiscount, totalCents } from './pricing.ts';
import { requireValidCoupon } from './promotions.ts';
import type { Coupon, Invoice, Subscription } from './records.ts';
import { endSubscription, requireRunning, startSubscription } from './subscriptions.ts';
import { unusedCents } from './switches.ts';
import { toSeconds } from './time.ts';

// What an operator can do in Stripe's dashboard. Nothing is prorated, except where a comment says so.

function update(change: Change, subscription: Subscription, fields: Partial<Subscription>): void {
  requireRunning(subscription);
  Object.assign(subscription, fields);
  emit(change, 'customer.subscription.updated', subscription);
}

/** Charged to the card on file. If that does not pay, the subscription stays `incomplete`. */
export function createSubscription(change: Change, offer: Offer): string {
  requireCustomer(change);
  const card = cardOnFile(change.customer);
  if (!card) throw refusal('This customer has no card on file.');
  const terms = { checkoutId: null, offer, quantity: 1, discount: null, tax: false, cardId: card.id };
  const { subscription, invoice } = startSubscription(change, terms);
  tryCard(change, invoice, card);
  return subscription.id;
}

export function pauseCollection(
  change: Change,
  subscription: Subscription,
  paused: boolean,
  behavior: NonNullable<Subscription['pause']> = 'void',
): void {
  update(change, subscription, { pause: paused ? behavior : null });
}

export function sendInvoices(change: Change, subscription: Subscription): void {
  update(change, subscription, { sendsInvoices: true });
}

export function changeQuantity(change: Change, subscription: Subscription, quantity: number): void {
  if (!Number.isInteger(quantity) || quantity < 1) throw refusal('The quantity must be a whole number from 1.');
  update(change, subscription, { quantity });
}

/** Takes the place of any other discount, from the next invoice on. */
export function applyCoupon(
  change: Change,
  subscription: Subscription,
  percentOff: number,
  duration: Coupon['duration'] = 'forever',
): void {
  const coupon = { percentOff, amountOffCents: null, duration };
  requireValidCoupon(coupon);
  const nextPhase = subscription.nextPhase && { ...subscription.nextPhase, keepsDiscount: true };
  update(change, subscription, { discount: newDiscount(change, coupon, null), nextPhase });
}

function startOver(change: Change, subscription: Subscription, offer: Offer, creditCents: number): void {
  requireRunning(subscription);
  invoices.dropPendingUpdate(change, subscription);
  replacePeriod(change, subscription, firstPeriod(offer, change.now));
  const bill = invoices.billPeriod(change, subscription, creditCents);
  collectInvoice(change, subscription, invoices.issueInvoice(change, subscription, 'subscription_update', { bill }));
}

/** A whole new period starts now, and is charged at once. */
export function restartCycle(change: Change, subscription: Subscription): void {
  startOver(change, subscription, subscription.offer, 0);
}

/** A new amount applies from the next renewal. A new cycle starts now, with a credit for the unused time. */
export function changePrice(
  change: Change,
  subscription: Subscription,
  price: { amountCents: number; cycle?: BillingCycle },
): void {
  requireRunning(subscription);
  requireCents(price.amountCents);
  const { amountCents, cycle = subscription.offer.cycle ?? 'monthly' } = price;
  const offer: Offer = { ...subscription.offer, lookupKey: `pro-${cycle}`, amountCents, cycle };
  if (cycle === subscription.offer.cycle) update(change, subscription, { offer });
  else startOver(change, subscription, offer, unusedCents(change.customer, subscription, change.now));
}

/** The trial is a period of its own, with a paid invoice for a quantity of 0. Later periods count from its end. */
export function grantTrial(change: Change, subscription: Subscription, until: Date): void {
  requireRunning(subscription);
  const end = toSeconds(until);
  if (!(end > change.now)) throw refusal('A trial must end in the future.');
  invoices.dropPendingUpdate(change, subscription);
  const { offer } = subscription;
  const trial = { ...firstPeriod(offer, change.now), anchor: end, periodsSinceAnchor: 0, periodEnd: end };
  replacePeriod(change, subscription, trial);
  subscription.status = 'trialing';
  const bill = billFor({ offer, quantity: 0 });
  invoices.markPaid(change, invoices.issueInvoice(change, subscription, 'subscription_update', { bill }));
}

export function markInvoice(change: Change, invoice: Invoice, status: 'paid' | 'uncollectible' | 'void'): void {
  if (!invoices.isPayable(invoice)) throw refusal('This invoice is not open.');
  const subscription = invoices.subscriptionBilledBy(change.customer, invoice);
  if (status === 'paid') invoices.markPaid(change, invoice);
  else if (status === 'uncollectible') invoices.markUncollectible(change, invoice);
  // Voiding its first invoice is the end of a subscription that was never paid.
  else if (subscription?.status === 'incomplete') endSubscription(change, subscription);
  else invoices.voidInvoice(change, invoice);
}

/** A negative amount is a debt, which the next invoice collects. */
export function addBalance(change: Change, cents: number): void {
  requireCustomer(change);
  requireCents(Math.abs(cents));
  change.customer.creditBalanceCents += cents;
  emit(change, 'customer.updated', change.customer);
}

export function restoreBalance(change: Change, subscriptionId: string, amountCents: number) {
  addBalance(change, amountCents);
  const restoration = { id: newId(change, 'cbtxn'), subscriptionId, amountCents };
  (change.customer.restorations ??= []).push(restoration);
  return restoration;
}

export function creditNote(change: Change, invoice: Invoice, amountCents: number, to: 'refund' | 'balance'): string {
  requireCents(amountCents);
  if (invoice.status !== 'paid') throw refusal('Only a paid invoice can be refunded or credited.');
  const leftCents = invoice.creditNotes.reduce((left, note) => left - note.amountCents, totalCents(invoice));
  if (amountCents > leftCents) throw refusal(`Only ${leftCents} cents of this invoice are left to credit.`);
  const charge = change.customer.charges.find(({ invoiceId }) => invoiceId === invoice.id);
  if (to === 'balance') addBalance(change, amountCents);
  else if (charge) refund(change, charge, amountCents);
  else throw refusal('No card was charged for this invoice.');
  const note = { id: newId(change, 'cn'), amountCents, to };
  invoice.creditNotes.push(note);
  emit(change, 'credit_note.created', note);
  return note.id;
}

/** A payment for nothing that we sell. */
export function chargeOnce(change: Change, amountCents: number): string {
  requireCustomer(change);
  requireCents(amountCents);
  const charge = takePayment(change, { checkoutId: null, invoiceId: null, offer: null, cardId: null, amountCents });
  emit(change, 'charge.succeeded', charge);
  return charge.id;
}
