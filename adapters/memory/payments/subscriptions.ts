import { byId, emit, newId, refusal, type Change } from './change.ts';
import { canRefund, refund } from './charges.ts';
import {
  dropPendingUpdate,
  finalizeInvoice,
  invoicesOf,
  isPayable,
  issueInvoice,
  paidThrough,
  voidInvoice,
} from './invoices.ts';
import { firstPeriod } from './periods.ts';
import type { Invoice, Subscription } from './records.ts';

export const isRunning = ({ status }: Subscription): boolean =>
  status === 'active' || status === 'past_due' || status === 'trialing';

export function requireRunning(subscription: Subscription): void {
  if (!isRunning(subscription)) throw refusal('This subscription is not running.');
}

type Terms = Pick<Subscription, 'checkoutId' | 'offer' | 'quantity' | 'discount' | 'tax' | 'cardId'>;

/** It is `incomplete` until its first invoice is paid. */
export function startSubscription(change: Change, terms: Terms): { subscription: Subscription; invoice: Invoice } {
  const subscription: Subscription = {
    id: newId(change, 'sub'),
    ...terms,
    status: 'incomplete',
    sendsInvoices: false,
    pause: null,
    pendingUpdate: null,
    startedAt: change.now,
    ...firstPeriod(terms.offer, change.now),
    cancelAt: null,
    cancelAtPeriodEnd: false,
    cancelRequestedAt: null,
    endedAt: null,
  };
  change.customer.subscriptions.push(subscription);
  const invoice = issueInvoice(change, subscription, 'subscription_create');
  finalizeInvoice(change, invoice);
  emit(change, 'customer.subscription.created', subscription);
  return { subscription, invoice };
}

/** Nothing more is collected. A draft stays a draft, and an open invoice can still be paid on its page. */
export function endSubscription(change: Change, subscription: Subscription): void {
  if (subscription.endedAt !== null) return;
  const neverPaid = subscription.status === 'incomplete';
  subscription.status = neverPaid ? 'incomplete_expired' : 'canceled';
  subscription.endedAt = change.now;
  subscription.nextOffer = null;
  subscription.nextPhase = null;
  dropPendingUpdate(change, subscription);
  if (neverPaid && subscription.checkoutId) byId(change.customer.checkouts, subscription.checkoutId).payment = 'failed';
  for (const invoice of invoicesOf(change.customer, subscription)) {
    invoice.nextAttemptAt = null;
    invoice.dueAt = null;
    if (neverPaid && isPayable(invoice)) voidInvoice(change, invoice);
  }
  emit(change, neverPaid ? 'customer.subscription.updated' : 'customer.subscription.deleted', subscription);
}

/** An invoice that has been drafted for the present period is still charged. */
export function scheduleCancellation(change: Change, subscription: Subscription, from: 'api' | 'portal'): void {
  requireRunning(subscription);
  if (from === 'portal' && subscription.nextOffer) {
    throw refusal('A subscription with a scheduled change cannot be canceled in the portal.');
  }
  if (subscription.cancelAt !== null) return;
  subscription.cancelAt = subscription.periodEnd;
  subscription.cancelAtPeriodEnd = from === 'api';
  subscription.cancelRequestedAt = change.now;
  subscription.nextOffer = null;
  subscription.nextPhase = null;
  emit(change, 'customer.subscription.updated', subscription);
}

export function undoCancellation(change: Change, subscription: Subscription): void {
  requireRunning(subscription);
  if (subscription.cancelAt === null) return;
  subscription.cancelAt = null;
  subscription.cancelAtPeriodEnd = false;
  subscription.cancelRequestedAt = null;
  emit(change, 'customer.subscription.updated', subscription);
}

export function refundAndEnd(change: Change, subscription: Subscription): void {
  const invoices = invoicesOf(change.customer, subscription);
  for (const charge of change.customer.charges) {
    const paidForIt = invoices.some((invoice) => invoice.id === charge.invoiceId);
    if (paidForIt && canRefund(charge)) refund(change, charge);
  }
  voidAndEnd(change, subscription);
}

export function endIfUnpaid(change: Change, subscription: Subscription, knownPaidThrough: number): void {
  if ((paidThrough(change.customer, subscription) ?? 0) <= knownPaidThrough) voidAndEnd(change, subscription);
}

export function voidAndEnd(change: Change, subscription: Subscription): void {
  endSubscription(change, subscription);
  for (const invoice of invoicesOf(change.customer, subscription)) {
    if (invoice.status === 'open') voidInvoice(change, invoice);
  }
}
