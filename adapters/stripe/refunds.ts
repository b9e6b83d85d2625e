import type Stripe from 'stripe';
import { emptyIfDeleted } from './deleted-customers.ts';
import { hasStripeCode } from './errors.ts';
import { everyPage, PAGE, toSeconds } from './objects.ts';

/** A whole refund cannot happen twice, so it needs no key of its own, which would replay a failure for a day. */
export async function refundRest(
  stripe: Stripe,
  charge: Stripe.Charge,
  reason: 'duplicate' | 'requested_by_customer',
): Promise<void> {
  try {
    await stripe.refunds.create({ charge: charge.id, reason });
  } catch (error) {
    if (!hasStripeCode(error, 'charge_already_refunded', 'charge_disputed')) throw error;
  }
}

export async function refundSince(stripe: Stripe, customer: string, since: Date): Promise<void> {
  const list = everyPage(stripe.charges.list({ customer, created: { gt: toSeconds(since) }, ...PAGE }));
  for (const charge of await emptyIfDeleted(stripe, customer, list)) {
    if (charge.status === 'succeeded') await refundRest(stripe, charge, 'requested_by_customer');
  }
}
