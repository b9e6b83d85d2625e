import type Stripe from 'stripe';
import { AppError } from '#ports/errors.ts';
import type { Offer } from '#ports/server/payments.ts';

export async function findPrice(stripe: Stripe, lookupKey: Offer['lookupKey']): Promise<Stripe.Price | undefined> {
  const { data } = await stripe.prices.list({ lookup_keys: [lookupKey], active: true });
  return data[0];
}

/** Looked up at each sale, so that a new price needs no restart. */
export async function priceIdFor(stripe: Stripe, lookupKey: Offer['lookupKey']): Promise<string> {
  const price = await findPrice(stripe, lookupKey);
  if (!price) throw new AppError('internal', `Payments are not set up yet: there is no price for ${lookupKey}.`);
  return price.id;
}
