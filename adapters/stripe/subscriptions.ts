import type Stripe from 'stripe';
import { AppError } from '#ports/errors.ts';
import type { ProviderSubscription } from '#ports/server/payments.ts';
import { unlessAlready } from './errors.ts';
import { voidInvoice } from './invoices.ts';
import { idOf, idOrNull, itemOf } from './objects.ts';
import { resumeDrafts } from './stopped-invoices.ts';

export function statusOf({ status }: Stripe.Subscription): ProviderSubscription['status'] {
  if (status === 'canceled' || status === 'incomplete_expired') return 'ended';
  if (status === 'past_due' || status === 'unpaid') return 'past_due';
  return status === 'incomplete' ? 'incomplete' : 'active';
}

export const isRunning = (subscription: Stripe.Subscription): boolean =>
  ['active', 'past_due'].includes(statusOf(subscription));

/** The invoice of a switch that waits for its payment. */
export const pendingInvoiceIdOf = (subscription: Stripe.Subscription): string | null =>
  subscription.pending_update ? idOrNull(subscription.latest_invoice) : null;

/** What a subscription is read with. A list puts `data.` before each, which makes four levels, Stripe's limit. */
export const SUBSCRIPTION_PARTS = ['customer', 'schedule', 'discounts.source.coupon', 'items.data.discounts'];

/** In seconds. The portal can set `cancel_at` and leave `cancel_at_period_end` false. */
export const cancellationTime = (subscription: Stripe.Subscription): number | null =>
  subscription.cancel_at ?? (subscription.cancel_at_period_end ? itemOf(subscription).current_period_end : null);

export async function fetchRunning(stripe: Stripe, id: string): Promise<Stripe.Subscription> {
  const subscription = await stripe.subscriptions.retrieve(id, { expand: SUBSCRIPTION_PARTS });
  if (isRunning(subscription)) return subscription;
  throw new AppError('invalid-argument', 'This subscription is not running.');
}

/** While a schedule manages a subscription, Stripe refuses to change its cancellation. */
export async function releaseSchedule(stripe: Stripe, { id, schedule }: Stripe.Subscription): Promise<void> {
  if (!schedule) return;
  await unlessAlready(
    stripe.subscriptionSchedules.release(idOf(schedule), { preserve_cancel_date: true }),
    async () => (await stripe.subscriptions.retrieve(id)).schedule === null,
  );
}

export async function cancelAtPeriodEnd(stripe: Stripe, id: string): Promise<void> {
  const subscription = await fetchRunning(stripe, id);
  const pendingInvoiceId = pendingInvoiceIdOf(subscription);
  if (pendingInvoiceId) await voidInvoice(stripe, pendingInvoiceId);
  await releaseSchedule(stripe, subscription);
  if (cancellationTime(subscription) === null) await stripe.subscriptions.update(id, { cancel_at_period_end: true });
}

async function undoCancellation(stripe: Stripe, subscription: Stripe.Subscription): Promise<void> {
  await releaseSchedule(stripe, subscription);
  // Stripe refuses the two together.
  await stripe.subscriptions.update(
    subscription.id,
    subscription.cancel_at_period_end ? { cancel_at_period_end: false } : { cancel_at: '', proration_behavior: 'none' },
  );
}

export async function renew(stripe: Stripe, id: string): Promise<void> {
  const subscription = await fetchRunning(stripe, id);
  if (cancellationTime(subscription) !== null) await undoCancellation(stripe, subscription);
  await resumeDrafts(stripe, id);
}
