import type Stripe from 'stripe';
import { AppError } from '#ports/errors.ts';
import type { BillingCycle } from '#ports/records/account.ts';

/** Stripe's largest page. */
export const PAGE = { limit: 100 };

/** Every page of a list, newest first. */
export const everyPage = <Item>(list: Stripe.ApiListPromise<Item>): Promise<Item[]> =>
  list.autoPagingToArray({ limit: 10_000 });

export const toSeconds = (date: Date): number => Math.floor(date.getTime() / 1000);

export const toDate = (seconds: number): Date => new Date(seconds * 1000);

export const idOf = (reference: string | { id: string }): string =>
  typeof reference === 'string' ? reference : reference.id;

/** A field that the request asked to have expanded. */
export function expanded<Resource extends object>(field: string | Resource | null | undefined): Resource | null {
  if (typeof field === 'string') throw new AppError('internal', 'The payment provider’s answer was incomplete.');
  return field ?? null;
}

export const cycleOf = (price: Stripe.Price): BillingCycle =>
  price.recurring?.interval === 'year' ? 'annual' : 'monthly';

/** The price and the period belong to a subscription's item, and ours have exactly one. */
export function itemOf(subscription: Stripe.Subscription): Stripe.SubscriptionItem {
  const [item] = subscription.items.data;
  if (!item) throw new AppError('internal', 'The payment provider’s answer was incomplete.');
  return item;
}
