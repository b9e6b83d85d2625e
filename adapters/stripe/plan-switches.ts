import type Stripe from 'stripe';
import { AppError } from '#ports/errors.ts';
import type { BillingCycle } from '#ports/records/account.ts';
import { findPaidThrough } from './invoices.ts';
import { cycleOf, idOf, itemOf, toSeconds } from './objects.ts';
import { priceIdFor } from './prices.ts';
import { cancellationTime, fetchRunning, releaseSchedule } from './subscriptions.ts';

const refusal = (message: string) => new AppError('invalid-argument', message);

const cycleNow = (subscription: Stripe.Subscription) => cycleOf(itemOf(subscription).price);

function requireRenewing(subscription: Stripe.Subscription): void {
  if (cancellationTime(subscription) !== null) throw refusal('Renew the subscription before you change its plan.');
}

/** The one change that both the quote and the switch describe, so that their amounts agree. */
async function prepareUpgrade(stripe: Stripe, subscription: Stripe.Subscription, quotedAt: Date) {
  const item = itemOf(subscription);
  const at = toSeconds(quotedAt);
  requireRenewing(subscription);
  if (cycleNow(subscription) === 'annual') throw refusal('This subscription is already annual.');
  // One made in the dashboard would keep its old billing date.
  if (subscription.billing_mode.type !== 'classic') throw refusal('Please ask support to change this plan.');
  // Stripe would give credit for unused time that was never paid for.
  if (((await findPaidThrough(stripe, subscription.id)) ?? 0) < item.current_period_end) {
    throw refusal('The plan can be changed once this period has been paid for.');
  }
  if (at < item.current_period_start || at > item.current_period_end) {
    throw refusal('This quote is out of date. Please ask for a new one.');
  }
  // A schedule here is the spent one that made this subscription monthly.
  await releaseSchedule(stripe, subscription);
  return {
    items: [{ id: item.id, price: await priceIdFor(stripe, 'pro-annual') }],
    proration_behavior: 'always_invoice' as const,
    proration_date: at,
  };
}

export async function quoteAnnual(stripe: Stripe, id: string, quotedAt: Date): Promise<number> {
  const upgrade = await prepareUpgrade(stripe, await fetchRunning(stripe, id), quotedAt);
  const preview = await stripe.invoices.createPreview({ subscription: id, subscription_details: upgrade });
  return preview.amount_due;
}

export async function switchToAnnual(stripe: Stripe, id: string, quotedAt: Date): Promise<void> {
  const subscription = await fetchRunning(stripe, id);
  if (cycleNow(subscription) === 'annual') return;
  const upgrade = await prepareUpgrade(stripe, subscription, quotedAt);
  await stripe.subscriptions.update(id, { ...upgrade, payment_behavior: 'error_if_incomplete' });
}

async function scheduleMonthly(stripe: Stripe, subscription: Stripe.Subscription): Promise<void> {
  const item = itemOf(subscription);
  const monthlyPrice = await priceIdFor(stripe, 'pro-monthly');
  // A schedule that is already there may be all that an interrupted call left.
  const schedule = subscription.schedule
    ? await stripe.subscriptionSchedules.retrieve(idOf(subscription.schedule))
    : await stripe.subscriptionSchedules.create({ from_subscription: subscription.id });
  // Whatever a phase leaves out is unset on the subscription.
  const kept = {
    default_payment_method: subscription.default_payment_method ? idOf(subscription.default_payment_method) : undefined,
    discounts: subscription.discounts.map((discount) => ({ discount: idOf(discount) })),
    proration_behavior: 'none' as const,
  };
  await stripe.subscriptionSchedules.update(schedule.id, {
    end_behavior: 'release',
    proration_behavior: 'none',
    phases: [
      {
        ...kept,
        items: [{ price: item.price.id, quantity: 1 }],
        start_date: schedule.current_phase?.start_date ?? item.current_period_start,
        end_date: item.current_period_end,
      },
      { ...kept, items: [{ price: monthlyPrice, quantity: 1 }], duration: { interval: 'month', interval_count: 1 } },
    ],
  });
}

export async function setNextCycle(stripe: Stripe, id: string, cycle: BillingCycle): Promise<void> {
  const subscription = await fetchRunning(stripe, id);
  if (cycle === cycleNow(subscription)) return releaseSchedule(stripe, subscription);
  requireRenewing(subscription);
  if (cycle === 'annual') throw refusal('A switch to annual starts at once and cannot be scheduled.');
  return scheduleMonthly(stripe, subscription);
}
