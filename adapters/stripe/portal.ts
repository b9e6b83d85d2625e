import type Stripe from 'stripe';
import { followCustomersCard } from './cards.ts';
import { holdOf, odditiesOf } from './departures.ts';
import { everyPage, expanded, PAGE } from './objects.ts';
import { fetchNextPhase, writeMonthlySwitch } from './schedules.ts';
import { isRunning } from './subscriptions.ts';

/** Marks the portal configuration that is ours. One made through the API never becomes the default. */
export const PORTAL_METADATA = { app: 'cold-open' };

export async function findPortalConfiguration(stripe: Stripe): Promise<Stripe.BillingPortal.Configuration | undefined> {
  const configurations = await everyPage(stripe.billingPortal.configurations.list({ active: true, ...PAGE }));
  return configurations.find((each) => each.metadata?.app === PORTAL_METADATA.app);
}

/** A switch that an earlier release scheduled names the card of that day. */
async function dropScheduledCard(stripe: Stripe, subscription: Stripe.Subscription): Promise<void> {
  const schedule = expanded(subscription.schedule);
  if (!schedule || ![schedule.default_settings, ...schedule.phases].some((each) => each.default_payment_method)) return;
  const next = await fetchNextPhase(stripe, subscription);
  const price = next?.items[0]?.price;
  if (!price || holdOf(subscription) || odditiesOf(subscription, next).length > 0) return;
  await writeMonthlySwitch(stripe, subscription, schedule, price.id);
}

/** The portal replaces the customer's card, so first nothing else may hold on to the old one. */
export async function openPortal(stripe: Stripe, customer: string, returnUrl: string): Promise<string> {
  const { data } = await stripe.subscriptions.list({ customer, expand: ['data.schedule'], ...PAGE });
  for (const subscription of data.filter(isRunning)) {
    await followCustomersCard(stripe, subscription);
    await dropScheduledCard(stripe, subscription);
  }
  const configuration = (await findPortalConfiguration(stripe))?.id;
  const session = await stripe.billingPortal.sessions.create({ customer, configuration, return_url: returnUrl });
  return session.url;
}
