import { byId, emit, newId, refusal, type Change } from './change.ts';
import { takePayment } from './charges.ts';
import type { Customer, Invoice, Subscription } from './records.ts';

export const invoicesOf = (customer: Customer, subscription: Subscription): Invoice[] =>
  customer.invoices.filter((invoice) => invoice.subscriptionId === subscription.id);

export const amountDueCents = (invoice: Invoice): number => invoice.offer.amountCents - invoice.creditCents;

export const invoiceNumber = (customer: Customer, invoice: Invoice): string =>
  `SANDBOX-${String(customer.invoices.indexOf(invoice) + 1).padStart(4, '0')}`;

export const paidThrough = (customer: Customer, subscription: Subscription): number | null =>
  invoicesOf(customer, subscription).findLast((invoice) => invoice.status === 'paid')?.periodEnd ?? null;

/** Bills the subscription's present period. */
export function issueInvoice(change: Change, subscription: Subscription, reason: Invoice['reason']): Invoice {
  const invoice: Invoice = {
    id: newId(change, 'in'),
    subscriptionId: subscription.id,
    reason,
    status: reason === 'subscription_cycle' ? 'draft' : 'open',
    offer: subscription.offer,
    creditCents: 0,
    createdAt: change.now,
    periodEnd: subscription.periodEnd,
    failedAttempts: 0,
    nextAttemptAt: null,
  };
  change.customer.invoices.push(invoice);
  return invoice;
}

export function setStatus(change: Change, subscription: Subscription, status: 'active' | 'past_due'): void {
  if (subscription.status === status) return;
  subscription.status = status;
  emit(change, 'customer.subscription.updated', subscription);
}

export function payInvoice(change: Change, invoice: Invoice): void {
  const subscription = byId(change.customer.subscriptions, invoice.subscriptionId);
  invoice.status = 'paid';
  invoice.nextAttemptAt = null;
  takePayment(change, {
    checkoutId: invoice.reason === 'subscription_create' ? subscription.checkoutId : null,
    invoiceId: invoice.id,
    offer: invoice.offer,
    amountCents: amountDueCents(invoice),
  });
  emit(change, 'invoice.paid', invoice);
  setStatus(change, subscription, 'active');
}

export function voidInvoice(change: Change, invoice: Invoice): void {
  if (invoice.status !== 'open') throw refusal('Only an open invoice can be voided.');
  invoice.status = 'void';
  invoice.nextAttemptAt = null;
  emit(change, 'invoice.voided', invoice);
  // A subscription's status follows its invoice, so voiding one makes it look healthy although nothing was paid.
  const subscription = byId(change.customer.subscriptions, invoice.subscriptionId);
  if (subscription.status === 'past_due') setStatus(change, subscription, 'active');
}
