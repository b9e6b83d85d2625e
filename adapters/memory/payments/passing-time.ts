import { byId, emit, type Change } from './change.ts';
import { expireCheckout } from './checkouts.ts';
import { becomeOverdue, collectInvoice } from './collecting.ts';
import { dropPendingUpdate, issueInvoice } from './invoices.ts';
import { startNextPeriod } from './periods.ts';
import type { Customer, Subscription } from './records.ts';
import { endSubscription, isRunning } from './subscriptions.ts';
import { HOUR_SECONDS } from './time.ts';

const DRAFT_SECONDS = HOUR_SECONDS;
const INCOMPLETE_SECONDS = 23 * HOUR_SECONDS;

function closePeriod(change: Change, subscription: Subscription): void {
  if (subscription.cancelAt !== null) return endSubscription(change, subscription);
  startNextPeriod(change, subscription);
  issueInvoice(change, subscription, 'subscription_cycle').nextAttemptAt = change.now + DRAFT_SECONDS;
}

function expirePendingUpdate(change: Change, subscription: Subscription): void {
  dropPendingUpdate(change, subscription);
  emit(change, 'customer.subscription.pending_update_expired', subscription);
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
    const { subscriptionId, nextAttemptAt, dueAt } = invoice;
    if (subscriptionId === null) continue;
    const billed = byId(subscriptions, subscriptionId);
    if (nextAttemptAt !== null) consider(nextAttemptAt, (change) => collectInvoice(change, billed, invoice));
    if (dueAt !== null) consider(dueAt, (change) => becomeOverdue(change, billed, invoice));
  }
  for (const subscription of subscriptions) {
    const { pendingUpdate } = subscription;
    if (pendingUpdate) consider(pendingUpdate.expiresAt, (change) => expirePendingUpdate(change, subscription));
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
