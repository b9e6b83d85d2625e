import { cardFor, cardProblem, saveCard, type CardAttempt, type CardProblem } from './cards.ts';
import { emit, type Change } from './change.ts';
import {
  amountDueCents,
  finalizeInvoice,
  invoicesOf,
  isPayable,
  markUncollectible,
  payInvoice,
  periodInvoice,
  setStatus,
  voidInvoice,
} from './invoices.ts';
import type { Card, Customer, Invoice, Subscription } from './records.ts';
import { endSubscription, isRunning } from './subscriptions.ts';
import { DAY_SECONDS } from './time.ts';

/** The wait after each failed attempt. When the last retry fails too, the subscription ends. */
const RETRY_WAIT_DAYS = [3, 5, 7];
const DAYS_UNTIL_DUE = 30;

/** One attempt at an open invoice, with the cardholder away. Returns whether it is paid. */
export function tryCard(change: Change, invoice: Invoice, card: Card | undefined): boolean {
  if (card?.answer === 'pays' || amountDueCents(invoice) === 0) {
    payInvoice(change, invoice, card?.id ?? null);
    return true;
  }
  invoice.failedCardId = card?.id ?? null;
  invoice.needsConfirmation = card?.answer === 'needs-confirmation';
  emit(change, 'invoice.payment_failed', invoice);
  if (invoice.needsConfirmation) emit(change, 'invoice.payment_action_required', invoice);
  return false;
}

function chargeOnSchedule(change: Change, subscription: Subscription, invoice: Invoice): void {
  if (tryCard(change, invoice, cardFor(change.customer, subscription))) return;
  const waitDays = RETRY_WAIT_DAYS[invoice.failedAttempts++];
  if (waitDays !== undefined) invoice.nextAttemptAt = change.now + waitDays * DAY_SECONDS;
  if (invoice !== periodInvoice(change.customer, subscription)) return;
  if (waitDays === undefined) endSubscription(change, subscription);
  else setStatus(change, subscription, 'past_due');
}

/** What the provider does with an invoice when its time comes. A pause does not stop the retries of an open one. */
export function collectInvoice(change: Change, subscription: Subscription, invoice: Invoice): void {
  invoice.nextAttemptAt = null;
  if (invoice.status === 'open') return chargeOnSchedule(change, subscription, invoice);
  if (subscription.pause === 'keep_as_draft') return emit(change, 'invoice.updated', invoice);
  finalizeInvoice(change, invoice);
  if (subscription.pause === 'void') return voidInvoice(change, invoice);
  if (subscription.pause === 'mark_uncollectible') return markUncollectible(change, invoice);
  if (!subscription.sendsInvoices || amountDueCents(invoice) === 0)
    return chargeOnSchedule(change, subscription, invoice);
  invoice.dueAt = change.now + DAYS_UNTIL_DUE * DAY_SECONDS;
  emit(change, 'invoice.finalized', invoice);
}

export function becomeOverdue(change: Change, subscription: Subscription, invoice: Invoice): void {
  invoice.dueAt = null;
  emit(change, 'invoice.overdue', invoice);
  if (subscription.status === 'active') setStatus(change, subscription, 'past_due');
}

/** The latest renewal that has been tried and is not paid. */
export const openRenewalOf = (customer: Customer, subscription: Subscription): Invoice | undefined =>
  isRunning(subscription)
    ? invoicesOf(customer, subscription).findLast(
        ({ status, failedAttempts }) => status === 'open' && failedAttempts > 0,
      )
    : undefined;

export type InvoiceOutcome = 'paid' | 'not-open' | CardProblem;

/**
 * The hosted invoice page. `confirm` alone answers the 3D Secure request that the invoice waits for.
 * A typed card is saved, but the subscription goes on charging its own.
 */
export function payOnInvoicePage(change: Change, invoice: Invoice, attempt: CardAttempt): InvoiceOutcome {
  if (!isPayable(invoice)) return 'not-open';
  if (invoice.needsConfirmation && attempt.cardNumber === undefined && attempt.confirm !== undefined) {
    invoice.needsConfirmation = false;
    if (attempt.confirm) payInvoice(change, invoice, invoice.failedCardId);
    else emit(change, 'invoice.payment_failed', invoice);
    return attempt.confirm ? 'paid' : 'authentication-failed';
  }
  const problem = cardProblem(attempt);
  if (problem) return problem;
  payInvoice(change, invoice, saveCard(change, attempt.cardNumber).id);
  return 'paid';
}
