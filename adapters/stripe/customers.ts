import Stripe from 'stripe';
import type { PaymentsPort } from '#ports/server/payments.ts';
import { expireCheckout, listOpenCheckouts } from './checkouts.ts';
import { isDeleted } from './deleted-customers.ts';
import { unlessAlready } from './errors.ts';
import { everyPage, PAGE } from './objects.ts';

const MAX_SPOILT_KEYS = 5;

/** Marks the portal configuration that is ours. One made through the API never becomes the default. */
export const PORTAL_METADATA = { app: 'cold-open' };

const isReplayedFailure = (error: unknown) =>
  error instanceof Stripe.errors.StripeAPIError && error.headers?.['idempotent-replayed'] === 'true';

/** A key that once met a 500 replays it for a day, so racing callers all step on to the same next key. */
async function createOnce(stripe: Stripe, uid: string, key: string, spoiltKeys = 0): Promise<string> {
  try {
    const customer = await stripe.customers.create({ metadata: { uid } }, { idempotencyKey: `${key}/${spoiltKeys}` });
    return customer.id;
  } catch (error) {
    if (!isReplayedFailure(error) || spoiltKeys === MAX_SPOILT_KEYS) throw error;
    return createOnce(stripe, uid, key, spoiltKeys + 1);
  }
}

export async function createCustomer(
  stripe: Stripe,
  { uid, email, replaces }: Parameters<PaymentsPort['createCustomer']>[0],
): Promise<string> {
  const id = await createOnce(stripe, uid, `customer/${encodeURIComponent(uid)}/${replaces ?? 'first'}`);
  // Set apart, because a repeated key is refused if any parameter differs, and an address can change.
  if (email) await stripe.customers.update(id, { email });
  return id;
}

export async function deleteCustomer(stripe: Stripe, customerId: string): Promise<void> {
  if (await isDeleted(stripe, customerId)) return;
  for (const sessionId of await listOpenCheckouts(stripe, customerId)) await expireCheckout(stripe, sessionId);
  await unlessAlready(stripe.customers.del(customerId), () => isDeleted(stripe, customerId));
}

export async function findPortalConfiguration(stripe: Stripe): Promise<Stripe.BillingPortal.Configuration | undefined> {
  const configurations = await everyPage(stripe.billingPortal.configurations.list({ active: true, ...PAGE }));
  return configurations.find((each) => each.metadata?.app === PORTAL_METADATA.app);
}

export async function openPortal(stripe: Stripe, customer: string, returnUrl: string): Promise<string> {
  const configuration = (await findPortalConfiguration(stripe))?.id;
  const session = await stripe.billingPortal.sessions.create({ customer, configuration, return_url: returnUrl });
  return session.url;
}
