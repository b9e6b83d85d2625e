import { judgeCard } from './cards.ts';
import { emit, requireCustomer, type Change } from './change.ts';
import { expireCheckout } from './checkouts.ts';
import { payInvoice } from './invoices.ts';
import { endSubscription } from './subscriptions.ts';

export function deleteCustomer(change: Change): void {
  const { customer } = change;
  if (customer.deleted) return;
  for (const checkout of customer.checkouts) expireCheckout(change, checkout);
  for (const subscription of customer.subscriptions) endSubscription(change, subscription);
  customer.deleted = true;
  customer.email = null;
  emit(change, 'customer.deleted', customer);
}

export type CardOutcome = 'saved' | 'declined' | 'unknown-card';

/** A new card is tried at once on whatever the old one failed to pay. */
export function updateCard(change: Change, cardNumber: string): CardOutcome {
  requireCustomer(change);
  const card = judgeCard(cardNumber);
  if (card !== 'pays') return card === 'declined' ? 'declined' : 'unknown-card';
  change.customer.cardDeclines = false;
  for (const invoice of change.customer.invoices) {
    if (invoice.status === 'open' && invoice.nextAttemptAt !== null) payInvoice(change, invoice);
  }
  return 'saved';
}
