import { byId, emit, type Change } from './change.ts';
import { expireCheckout } from './checkouts.ts';
import { issueInvoice, payInvoice, setStatus } from './invoices.ts';
import type { Customer, Invoice, Subscription } from './records.ts';
import { endSubscription, isRunning, startNextPeriod } from './subscriptions.ts';
import { DAY_SECONDS, HOUR_SECONDS } from './time.ts';

const DRAFT_SECONDS = HOUR_SECONDS;
const INCOMPLETE_SECONDS = 23 * HOUR_SECONDS;

/** The wait after each failed attempt. When the last retry fails too, the subscription ends. */
const RETRY_WAIT_DAYS = [3, 5, 7];

function closePeriod(change: Change, subscription: Subscription): void {
  if (subscription.cancelAt !== null) return endSubscription(change, subscription);
  startNextPeriod(change, subscription);
  issueInvoice(change, subscription, 'subscription_cycle').nextAttemptAt = change.now + DRAFT_SECONDS;
}

function attemptPayment(change: Change, invoice: Invoice): void {
  if (!change.customer.cardDeclines) return payInvoice(change, invoice);
  const subscription = byId(change.customer.subscriptions, invoice.subscriptionId);
  const waitDays = RETRY_WAIT_DAYS[invoice.failedAttempts++];
  invoice.status = 'open';
  emit(change, 'invoice.payment_failed', invoice);
  if (waitDays === undefined) return endSubscription(change, subscription);
  invoice.nextAttemptAt = change.now + waitDays * DAY_SECONDS;
  setStatus(change, subscription, 'past_due');
}

interface Step {
  at: number;
  run(change: Change): void;
}

/** The next thing that will happen to the customer if nobody does anything. */
export function nextStep({ checkouts, subscriptions, invoices }: Customer): Step | undefined {
  let next: Step | undefined;
  const consider = (at: number, run: Step['run']) => {
    if (!next || at < next.at) next = { at, run };
  };
  for (const checkout of checkouts) {
    if (checkout.status === 'open') consider(checkout.expiresAt, (change) => expireCheckout(change, checkout));
  }
  for (const invoice of invoices) {
    if (invoice.nextAttemptAt !== null) consider(invoice.nextAttemptAt, (change) => attemptPayment(change, invoice));
  }
  for (const subscription of subscriptions) {
    if (isRunning(subscription)) consider(subscription.periodEnd, (change) => closePeriod(change, subscription));
    if (subscription.status === 'incomplete') {
      consider(subscription.startedAt + INCOMPLETE_SECONDS, (change) => endSubscription(change, subscription));
    }
  }
  return next;
}

/** Runs each step at the moment it fell due, so one jump of the clock ends where many small ones do. */
export function catchUp(change: Change): void {
  const present = change.now;
  for (let step = nextStep(change.customer); step && step.at <= present; step = nextStep(change.customer)) {
    change.now = step.at;
    step.run(change);
  }
  change.now = present;
}
