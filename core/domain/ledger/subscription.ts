import type { Subscription } from '#ports/records/account.ts';
import type { EntryType } from '#ports/records/credit-entry.ts';
import { earliest } from '../calendar.ts';
import { planOf } from '../plans.ts';
import { elapse, endPro, freshAllowance, refilledIfPaid, replaceAllowance } from './allowance.ts';
import { amend, entryIds, post, type Decision } from './decision.ts';

const CHANGES = {
  started: ['subscription_created', 'Subscription started'],
  resumed: ['subscription_status_change', 'Subscription resumed'],
  replaced: ['subscription_status_change', 'Second subscription refunded'],
  cancelled: ['subscription_cancel_scheduled', 'Cancellation scheduled'],
  renewed: ['subscription_reactivated', 'Cancellation withdrawn'],
  'payment-failed': ['subscription_status_change', 'Renewal payment failed'],
  'payment-recovered': ['subscription_status_change', 'Renewal payment received'],
  switched: ['subscription_status_change', 'Billing cycle changed'],
  'switch-planned': ['subscription_status_change', 'Next billing cycle changed'],
  ended: ['subscription_status_change', 'Subscription ended'],
} as const satisfies Record<string, [EntryType, string]>;

/** Stored as `metadata.change` of a subscription entry. */
export type SubscriptionChange = keyof typeof CHANGES;

/** The subscription that grants credits now, as the provider has it. */
export interface Granting {
  subscription: Subscription;
  checkoutSessionId: string | null;
  /** Subscriptions paid for beside it, which are refunded. */
  duplicateIds: string[];
}

function note(decision: Decision, change: SubscriptionChange, { id }: Subscription): Decision {
  const [type, description] = CHANGES[change];
  const subscriptionChanges = decision.account.subscriptionChanges + 1;
  return post(amend(decision, { subscriptionChanges }), {
    id: entryIds.subscriptionChange(subscriptionChanges),
    type,
    description,
    metadata: { change, subscriptionId: id },
  });
}

function changesBetween(before: Subscription, after: Subscription): SubscriptionChange[] {
  const changes: SubscriptionChange[] = [];
  if (before.paymentFailed !== after.paymentFailed) {
    changes.push(after.paymentFailed ? 'payment-failed' : 'payment-recovered');
  }
  if (before.cycle !== after.cycle) changes.push('switched');
  else if (before.nextCycle !== after.nextCycle && !after.cancelAt) changes.push('switch-planned');
  if (!before.cancelAt && after.cancelAt) changes.push('cancelled');
  if (before.cancelAt && !after.cancelAt) changes.push('renewed');
  return changes;
}

const fingerprint = (subscription: Subscription) => JSON.stringify(subscription, Object.keys(subscription).sort());

/** Copies the provider's subscription into the account, and grants any refill that a new payment covers. */
function update(decision: Decision, before: Subscription, after: Subscription): Decision {
  if (fingerprint(before) === fingerprint(after)) return decision;
  const updated = amend(decision, { subscription: after });
  return elapse(changesBetween(before, after).reduce((next, change) => note(next, change, after), updated));
}

function start(decision: Decision, { subscription, checkoutSessionId }: Granting): Decision {
  const { account, now } = decision;
  const fresh = freshAllowance(account, 'pro', subscription.startedAt);
  // If Pro lapsed only because its payment was synced late, its last allowance resumes and no new one is granted.
  const lapsed = account.lapsedPro?.subscriptionId === subscription.id ? account.lapsedPro.allowance : null;
  const allowance = refilledIfPaid(lapsed ? { ...lapsed, term: fresh.term } : fresh, subscription, now);
  const purchase = !lapsed && allowance.month === 0 && checkoutSessionId !== null;
  const granted = replaceAllowance(
    decision,
    allowance,
    purchase
      ? {
          id: entryIds.checkout(checkoutSessionId),
          type: 'purchase',
          description: `${planOf(subscription.cycle).name} subscription`,
          source: { stripeSessionId: checkoutSessionId },
        }
      : {},
  );
  const untroubled = { ...subscription, paymentFailed: false, cancelAt: null };
  const trialEndsAt = earliest(now, account.trialEndsAt);
  const subscribed = amend(granted, { subscription: untroubled, lapsedPro: null, trialEndsAt });
  return update(note(subscribed, lapsed ? 'resumed' : 'started', subscription), untroubled, subscription);
}

export function followProvider(decision: Decision, granting: Granting | null): Decision {
  const stored = decision.account.subscription;
  if (!granting) return stored ? note(endPro(decision, stored, decision.now), 'ended', stored) : decision;
  if (stored?.id === granting.subscription.id) return update(decision, stored, granting.subscription);
  // The user keeps the month's credits from the refunded one, so the older one grants none of its own.
  if (stored && granting.duplicateIds.includes(stored.id)) {
    return update(note(decision, 'replaced', stored), stored, granting.subscription);
  }
  return start(decision, granting);
}
