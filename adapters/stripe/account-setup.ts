import Stripe from 'stripe';
import type { Offer } from '#ports/server/payments.ts';
import { findPortalConfiguration, PORTAL_METADATA } from './customers.ts';
import { everyPage, idOf, PAGE } from './objects.ts';
import { findPrice } from './prices.ts';
import { WEBHOOK_EVENTS } from './webhooks.ts';

/** One thing that the Stripe account must have. */
export type Finding = { subject: string } & (
  { problem: null } | { problem: string; repair: () => Promise<unknown> } | { problem: string; manualFix: string }
);

const INTERVALS = { monthly: 'month', annual: 'year' } as const;

/** Plans are switched on our own pages, where the renewal terms are agreed to. */
const PORTAL_FEATURES = {
  invoice_history: { enabled: true },
  payment_method_update: { enabled: true },
  subscription_cancel: { enabled: true, mode: 'at_period_end', proration_behavior: 'none' },
  subscription_update: { enabled: false },
} as const;

const productIdOf = (offer: Offer) => (offer.cycle ? 'cold-open-pro' : 'cold-open-credit-pack');

async function inspectProduct(stripe: Stripe, id: string, name: string): Promise<Finding> {
  const subject = `Product ${name}`;
  const [product] = (await stripe.products.list({ ids: [id] })).data;
  if (!product) return { subject, problem: 'is missing', repair: () => stripe.products.create({ id, name }) };
  if (product.active && product.name === name) return { subject, problem: null };
  const problem = product.active ? `is named ${product.name}` : 'is archived';
  return { subject, problem, repair: () => stripe.products.update(id, { name, active: true }) };
}

async function inspectPrice(stripe: Stripe, offer: Offer): Promise<Finding> {
  const subject = `Price ${offer.lookupKey}`;
  const interval = offer.cycle ? INTERVALS[offer.cycle] : undefined;
  const price = await findPrice(stripe, offer.lookupKey);
  const matches =
    price?.unit_amount === offer.amountCents &&
    price.currency === offer.currency &&
    price.recurring?.interval === interval &&
    (price.recurring?.interval_count ?? 1) === 1 &&
    idOf(price.product) === productIdOf(offer);
  if (matches) return { subject, problem: null };
  // A price cannot be edited. The key moves to a new one, and present subscribers keep the old.
  const repair = () =>
    stripe.prices.create({
      product: productIdOf(offer),
      unit_amount: offer.amountCents,
      currency: offer.currency,
      recurring: interval && { interval },
      lookup_key: offer.lookupKey,
      transfer_lookup_key: true,
    });
  return { subject, problem: price ? 'differs from the plan table' : 'is missing', repair };
}

async function inspectPortal(stripe: Stripe): Promise<Finding> {
  const subject = 'Portal configuration';
  const { configurations } = stripe.billingPortal;
  const portal = await findPortalConfiguration(stripe);
  if (!portal) {
    const repair = () => configurations.create({ features: PORTAL_FEATURES, metadata: PORTAL_METADATA });
    return { subject, problem: 'is missing', repair };
  }
  const { invoice_history, payment_method_update, subscription_cancel, subscription_update } = portal.features;
  const matches =
    [invoice_history, payment_method_update, subscription_cancel].every((feature) => feature.enabled) &&
    subscription_cancel.mode === 'at_period_end' &&
    !subscription_update.enabled;
  if (matches) return { subject, problem: null };
  const repair = () => configurations.update(portal.id, { features: PORTAL_FEATURES });
  return { subject, problem: 'has the wrong features', repair };
}

/** Products come before their prices, so the repairs can run in this order. */
export function inspectCatalogue(stripe: Stripe, catalogue: Offer[]): Promise<Finding[]> {
  const products = new Map(catalogue.map((offer) => [productIdOf(offer), offer.productName]));
  return Promise.all([
    ...[...products].map(([id, name]) => inspectProduct(stripe, id, name)),
    ...catalogue.map((offer) => inspectPrice(stripe, offer)),
    inspectPortal(stripe),
  ]);
}

function inspectEndpoint(stripe: Stripe, subject: string, endpoint: Stripe.WebhookEndpoint): Finding {
  const hears = (event: string) => endpoint.enabled_events.some((each) => each === event || each === '*');
  const missing = WEBHOOK_EVENTS.filter((event) => !hears(event));
  if (endpoint.status === 'enabled' && missing.length === 0) return { subject, problem: null };
  return {
    subject,
    problem: missing.length > 0 ? `does not get ${missing.join(', ')}` : 'is disabled',
    repair: () => stripe.webhookEndpoints.update(endpoint.id, { enabled_events: WEBHOOK_EVENTS, disabled: false }),
  };
}

/** Stripe shows a signing secret once, when its endpoint is created. */
export async function inspectWebhook(
  stripe: Stripe,
  url: string,
  onNewSecret: (secret: string) => void = () => {},
): Promise<Finding[]> {
  const subject = `Webhook ${url}`;
  const endpoints = (await everyPage(stripe.webhookEndpoints.list(PAGE))).filter((each) => each.url === url);
  const current = endpoints.find((each) => each.api_version === Stripe.API_VERSION);
  // An endpoint's version cannot be edited. The old one stays, since the deployed functions still hold its secret.
  const leftovers = endpoints
    .filter((each) => each !== current)
    .map((each) => ({
      subject: `Webhook ${each.id}`,
      problem: `is a spare one, on API version ${each.api_version ?? 'default'}`,
      manualFix: 'Once the functions have the secret of the current endpoint, delete this one in Stripe’s dashboard.',
    }));
  if (current) return [inspectEndpoint(stripe, subject, current), ...leftovers];

  async function repair(): Promise<void> {
    const wanted = { url, enabled_events: WEBHOOK_EVENTS, api_version: Stripe.API_VERSION };
    const { secret } = await stripe.webhookEndpoints.create(wanted);
    if (secret) onNewSecret(secret);
  }
  const problem = endpoints.length > 0 ? `is not on API version ${Stripe.API_VERSION}` : 'is missing';
  return [{ subject, problem, repair }, ...leftovers];
}
