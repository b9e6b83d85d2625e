import type Stripe from 'stripe';
import { AppError } from '#ports/errors.ts';
import type { ProviderSubscription } from '#ports/server/payments.ts';
import { unlessAlready } from './errors.ts';
import { chargesOfInvoice, findPaidThrough } from './invoices.ts';
import { everyPage, idOf, itemOf, PAGE, toSeconds } from './objects.ts';
import { refundRest } from './refunds.ts';

export function statusOf({ status }: Stripe.Subscription): ProviderSubscription['status'] {
  if (status === 'canceled' || status === 'incomplete_expired') return 'ended';
  if (status === 'active' || status === 'trialing') return 'active';
  return status === 'incomplete' ? 'incomplete' : 'past_due';
}

/** In seconds. The portal can set `cancel_at` and leave `cancel_at_period_end` false. */
export const cancellationTime = (subscription: Stripe.Subscription): number | null =>
  subscription.cancel_at ?? (subscription.cancel_at_period_end ? itemOf(subscription).current_period_end : null);

export async function fetchRunning(stripe: Stripe, id: string): Promise<Stripe.Subscription> {
  const subscription = await stripe.subscriptions.retrieve(id);
  const status = statusOf(subscription);
  if (status === 'active' || status === 'past_due') return subscription;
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
  await releaseSchedule(stripe, subscription);
  if (cancellationTime(subscription) === null) await stripe.subscriptions.update(id, { cancel_at_period_end: true });
}

export async function renew(stripe: Stripe, id: string): Promise<void> {
  const subscription = await fetchRunning(stripe, id);
  if (cancellationTime(subscription) === null) return;
  await releaseSchedule(stripe, subscription);
  // Stripe refuses the two together.
  await stripe.subscriptions.update(
    id,
    subscription.cancel_at_period_end ? { cancel_at_period_end: false } : { cancel_at: '', proration_behavior: 'none' },
  );
}

/** Afterwards, no payment can slip in before the subscription is ended. */
async function voidOpenInvoices(stripe: Stripe, subscription: string): Promise<void> {
  for (const { id } of await everyPage(stripe.invoices.list({ subscription, status: 'open', ...PAGE }))) {
    const isClosed = async () => (await stripe.invoices.retrieve(id)).status !== 'open';
    await unlessAlready(stripe.invoices.voidInvoice(id), isClosed);
  }
}

const endNow = (stripe: Stripe, id: string) =>
  unlessAlready(
    stripe.subscriptions.cancel(id),
    async () => statusOf(await stripe.subscriptions.retrieve(id)) === 'ended',
  );

export async function refundAndEnd(stripe: Stripe, subscription: string): Promise<void> {
  await voidOpenInvoices(stripe, subscription);
  for (const invoice of await everyPage(stripe.invoices.list({ subscription, status: 'paid', ...PAGE }))) {
    for (const charge of await chargesOfInvoice(stripe, invoice.id)) await refundRest(stripe, charge, 'duplicate');
  }
  await endNow(stripe, subscription);
}

export async function endIfUnpaid(stripe: Stripe, id: string, paidThrough: Date): Promise<void> {
  const isPaid = async () => ((await findPaidThrough(stripe, id)) ?? 0) > toSeconds(paidThrough);
  if (await isPaid()) return;
  await voidOpenInvoices(stripe, id);
  if (!(await isPaid())) await endNow(stripe, id);
}
