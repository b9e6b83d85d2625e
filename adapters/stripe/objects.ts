import type Stripe from 'stripe';
import { AppError } from '#ports/errors.ts';
import type { BillingCycle } from '#ports/records/account.ts';

export const incomplete = (): AppError => new AppError('internal', 'The payment provider’s answer was incomplete.');

/** Stripe's largest page. */
export const PAGE = { limit: 100 };

/** Every page of a list, newest first. */
export const everyPage = <Item>(list: Stripe.ApiListPromise<Item>): Promise<Item[]> =>
  list.autoPagingToArray({ limit: 10_000 });

export const toSeconds = (date: Date): number => Math.floor(date.getTime() / 1000);

export const toDate = (seconds: number): Date => new Date(seconds * 1000);

export const dateOrNull = (seconds: number | null): Date | null => (seconds === null ? null : toDate(seconds));

/** Stripe's own time when it answered. */
export function timeOf({ lastResponse }: Stripe.Response<object>): Date {
  const date = new Headers(lastResponse.headers).get('date');
  if (!date) throw incomplete();
  return new Date(date);
}

export const idOf = (reference: string | { id: string }): string =>
  typeof reference === 'string' ? reference : reference.id;

export const idOrNull = (reference: string | { id: string } | null | undefined): string | null =>
  reference ? idOf(reference) : null;

/** A field that the request asked to have expanded. */
export function expanded<Resource extends object>(field: string | Resource | null | undefined): Resource | null {
  if (typeof field === 'string') throw incomplete();
  return field ?? null;
}

export const cycleOf = (price: Stripe.Price): BillingCycle =>
  price.recurring?.interval === 'year' ? 'annual' : 'monthly';

/** The price and the period belong to a subscription's item, and ours have exactly one. */
export function itemOf(subscription: Stripe.Subscription): Stripe.SubscriptionItem {
  const [item] = subscription.items.data;
  if (!item) throw incomplete();
  return item;
}
