import type Stripe from 'stripe';
import { AppError } from '#ports/errors.ts';
import type { PaymentsPort, SaleTerms } from '#ports/server/payments.ts';
import { emptyIfDeleted } from './deleted-customers.ts';
import { isMissing, isRefusal, isStripeError, unlessAlready } from './errors.ts';
import { everyPage, idOrNull, PAGE } from './objects.ts';
import { priceIdFor, productIdOf } from './prices.ts';

type SubscriptionOrder = Parameters<PaymentsPort['openSubscriptionCheckout']>[0];
type SessionParams = Stripe.Checkout.SessionCreateParams;
type PackOrder = Parameters<PaymentsPort['openPackCheckout']>[0];

/** Tax needs an address, and a tax id needs a name. Stripe saves neither on a customer unless told to. */
const taxTerms = (customerId: string | undefined): SessionParams => ({
  automatic_tax: { enabled: true },
  billing_address_collection: 'required',
  tax_id_collection: { enabled: true },
  customer_update: customerId ? { address: 'auto', name: 'auto' } : undefined,
});

/** Stripe does not promise a `param` or a `code`, so the message counts too. */
const isAboutCode = (error: unknown) =>
  isStripeError(error) &&
  isRefusal(error) &&
  /discounts|coupon|promotion.code/i.test([error.param, error.code, error.message].join(' '));

async function openSale(
  stripe: Stripe,
  { customerId, offer, promotionId, tax }: SaleTerms & { customerId?: string },
  form: SessionParams,
): Promise<Stripe.Checkout.Session> {
  const price = await priceIdFor(stripe, { ...offer, taxIncluded: tax === 'included' });
  // A pack's name states its size, and `setup-stripe` may have run for another deploy.
  if (offer.credits) await stripe.products.update(productIdOf(offer), { name: offer.productName });
  try {
    return await stripe.checkout.sessions.create({
      ...form,
      customer: customerId,
      line_items: [{ price, quantity: 1 }],
      metadata: { offer: offer.lookupKey, ...(offer.credits && { credits: offer.credits }) },
      allowed_payment_method_types: ['card'],
      // New accounts can have both on. One makes Stripe the seller and forbids custom text, the other changes the price.
      managed_payments: { enabled: false },
      adaptive_pricing: { enabled: false },
      discounts: promotionId ? [{ promotion_code: promotionId }] : undefined,
      // An account's default can turn tax on where a request says nothing.
      ...(tax ? taxTerms(customerId) : { automatic_tax: { enabled: false } }),
    });
  } catch (error) {
    throw promotionId && isAboutCode(error)
      ? new AppError('invalid-argument', 'This code cannot be used for this purchase.')
      : error;
  }
}

export const isPackCheckout = (session: Stripe.Checkout.Session): boolean =>
  session.mode === 'payment' && session.metadata?.offer === 'credit-pack';

export const isFromCheckout = (subscription: Stripe.Subscription): boolean =>
  subscription.metadata.origin === 'checkout';

const unusable = () => new AppError('internal', 'The payment provider did not open a checkout.');

/** With no customer, it shows whether the account can open such a checkout at all. */
export async function openSubscriptionCheckout(
  stripe: Stripe,
  order: Omit<SubscriptionOrder, 'customerId'> & { customerId?: string },
): Promise<{ sessionId: string; clientSecret: string }> {
  const session = await openSale(stripe, order, {
    mode: 'subscription',
    ui_mode: 'embedded_page',
    return_url: order.returnUrl,
    consent_collection: { terms_of_service: 'required' },
    custom_text: { terms_of_service_acceptance: { message: order.consentWording } },
    // Only in this mode can a switch to annual start a new year and also charge exactly what was quoted.
    // The flexible mode needs `billing_cycle_anchor` for the first, which rules out `proration_date`.
    subscription_data: { billing_mode: { type: 'classic' }, metadata: { origin: 'checkout' } },
  });
  if (!session.client_secret) throw unusable();
  return { sessionId: session.id, clientSecret: session.client_secret };
}

export async function openPackCheckout(stripe: Stripe, order: PackOrder): Promise<{ sessionId: string; url: string }> {
  const session = await openSale(stripe, order, {
    mode: 'payment',
    ui_mode: 'hosted_page',
    success_url: order.successUrl,
    cancel_url: order.cancelUrl,
    invoice_creation: { enabled: true },
    custom_text: order.notice ? { submit: { message: order.notice } } : undefined,
  });
  if (!session.url) throw unusable();
  return { sessionId: session.id, url: session.url };
}

export async function listOpenCheckouts(stripe: Stripe, customer: string): Promise<string[]> {
  const list = everyPage(stripe.checkout.sessions.list({ customer, status: 'open', ...PAGE }));
  return (await emptyIfDeleted(stripe, customer, list)).map((session) => session.id);
}

export const expireCheckout = (stripe: Stripe, sessionId: string): Promise<void> =>
  unlessAlready(
    stripe.checkout.sessions.expire(sessionId),
    async () => (await stripe.checkout.sessions.retrieve(sessionId)).status !== 'open',
  );

export const isCheckoutComplete = async (stripe: Stripe, sessionId: string): Promise<boolean> =>
  (await stripe.checkout.sessions.retrieve(sessionId)).status === 'complete';

export async function findCheckoutEmail(stripe: Stripe, sessionId: string): Promise<string | null> {
  // To an id of another kind, Stripe answers with an error that has no code.
  if (!sessionId.startsWith('cs_')) return null;
  try {
    const { status, customer_details } = await stripe.checkout.sessions.retrieve(sessionId);
    return (status === 'complete' && customer_details?.email) || null;
  } catch (error) {
    if (isMissing(error)) return null;
    throw error;
  }
}

const promotionIdsOf = ({ discounts }: Stripe.Checkout.Session): string[] =>
  (discounts ?? []).flatMap((discount) => idOrNull(discount.promotion_code) ?? []);

export async function listRedeemedPromotions(stripe: Stripe, customer: string): Promise<string[]> {
  const list = everyPage(stripe.checkout.sessions.list({ customer, status: 'complete', ...PAGE }));
  return (await emptyIfDeleted(stripe, customer, list)).flatMap(promotionIdsOf);
}

export async function listRedemptionsAt(stripe: Stripe, email: string) {
  const list = stripe.checkout.sessions.list({ customer_details: { email }, status: 'complete', ...PAGE });
  return (await everyPage(list)).flatMap((session) =>
    promotionIdsOf(session).map((promotionId) => ({
      sessionId: session.id,
      customerId: idOrNull(session.customer),
      promotionId,
    })),
  );
}
