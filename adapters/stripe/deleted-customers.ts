import type Stripe from 'stripe';
import { isMissing } from './errors.ts';

export const isDeleted = async (stripe: Stripe, customerId: string): Promise<boolean> =>
  (await stripe.customers.retrieve(customerId)).deleted === true;

/** Stripe does not promise that a list can be filtered by a deleted customer. */
export async function emptyIfDeleted<Item>(stripe: Stripe, customerId: string, list: Promise<Item[]>): Promise<Item[]> {
  try {
    return await list;
  } catch (error) {
    if (isMissing(error) && (await isDeleted(stripe, customerId))) return [];
    throw error;
  }
}
