import type { CallableInput } from '#ports/callables.ts';
import { AppError } from '#ports/errors.ts';
import type { Offer, PaymentsPort, ProviderSubscription } from '#ports/server/payments.ts';
import type { ServerConfig, ServerPorts } from '#ports/server/server-ports.ts';
import { mayBuyPacks } from '../../domain/ledger/view.ts';
import { CHECKOUT_RETURN, paths } from '../../domain/paths.ts';
import { consentWording, offerFor } from '../../domain/plans.ts';
import { discountedTerms } from '../../domain/promotions.ts';
import { openAccount } from '../accounts/open-account.ts';
import type { User } from '../caller.ts';
import { countCall } from '../rate-limit.ts';
import { ensureCustomer } from './ensure-customer.ts';
import { openWithCode } from './promo-codes.ts';
import { syncAfterChange, syncBillingFully } from './sync-billing.ts';

type Sale = CallableInput<'createCreditPackCheckoutSession'>;

const afterPaying = ({ origin }: User, path: string) =>
  `${origin}${path}?${CHECKOUT_RETURN.key}=${CHECKOUT_RETURN.value}`;

/** The server's own price. A page that was loaded before a deploy may show another, and then nothing is sold. */
function termsOfSale({ brand, tax = false }: ServerConfig, lookupKey: Offer['lookupKey'], sale: Sale) {
  const offer = offerFor(lookupKey, brand.suiteName);
  const shown = sale?.shownPrice;
  if (shown && (shown.amountCents !== offer.amountCents || shown.taxAdded !== tax)) {
    throw new AppError('aborted', 'The price has changed since this page was loaded. Please reload the page.');
  }
  return { offer, tax };
}

/** Syncs with the provider first, since a late webhook may have left the stored account out of date. */
async function freshBilling(ports: ServerPorts, user: User) {
  await openAccount(ports)(user);
  await countCall(ports)(user.uid, 'changeBilling');
  return syncBillingFully(ports)(user.uid);
}

async function freshBuyer(ports: ServerPorts, user: User) {
  const billing = await freshBilling(ports, user);
  if (!billing.blocked) return billing;
  const remedy = `To buy again, write to ${ports.config.brand.supportEmail}.`;
  throw new AppError('permission-denied', `Purchases are closed on this account after a disputed payment. ${remedy}`);
}

const notEnded = ({ status }: ProviderSubscription) => status !== 'ended';

const alreadySubscribed = () => new AppError('permission-denied', 'You already have a Pro subscription.');

/** For a subscription that gives no Pro now, but that the provider could still charge. */
function stillOpen({ brand }: ServerConfig, { status }: ProviderSubscription): AppError {
  const words =
    status === 'incomplete'
      ? 'An earlier payment for Pro is still being processed. Pro starts if it goes through, and you can buy again if it fails.'
      : 'Your Pro subscription is on hold and has not ended. To buy a new one, cancel it under Current Plan first.';
  return new AppError('permission-denied', `${words} For help, write to ${brand.supportEmail}.`);
}

/** Call it after creating a checkout, so that racing requests all keep the same one: the newest. */
async function expireOlderCheckouts(payments: PaymentsPort, customerId: string): Promise<void> {
  const [, ...older] = await payments.listOpenCheckouts(customerId);
  await Promise.all(older.map((sessionId) => payments.expireCheckout(sessionId)));
}

export const openProCheckout =
  (ports: ServerPorts) =>
  async (user: User, { pricingId, ...sale }: CallableInput<'createProPurchaseSession'>) => {
    const { payments, config } = ports;
    const { offer, tax } = termsOfSale(config, pricingId, sale);
    const { account, state } = await freshBuyer(ports, user);
    if (account.subscription) throw alreadySubscribed();
    const earlier = state.subscriptions.find(notEnded);
    if (earlier) throw stillOpen(config, earlier);

    const customerId = await ensureCustomer(ports, user, account);
    const { sessionId, ...checkout } = await openWithCode(ports, offer, sale.promoCode, (promotionId, discount) =>
      payments.openSubscriptionCheckout({
        customerId,
        pricingId,
        offer,
        tax,
        promotionId,
        consentWording: consentWording(pricingId, {
          ...(discount && discountedTerms(discount, offer.amountCents)),
          taxAdded: tax,
        }),
        returnUrl: afterPaying(user, paths.currentPlan),
      }),
    );
    await expireOlderCheckouts(payments, customerId);

    // An older checkout can have been paid between the sync and its expiry.
    const paidMeanwhile = (await payments.fetchBilling(customerId)).subscriptions.find(notEnded);
    if (!paidMeanwhile) return checkout;
    await payments.expireCheckout(sessionId);
    await syncAfterChange(ports, user.uid);
    throw paidMeanwhile.status === 'incomplete' ? stillOpen(config, paidMeanwhile) : alreadySubscribed();
  };

export const openPackCheckout = (ports: ServerPorts) => async (user: User, sale?: Sale) => {
  const { offer, tax } = termsOfSale(ports.config, 'credit-pack', sale);
  const { account } = await freshBuyer(ports, user);
  if (!mayBuyPacks(account)) throw new AppError('permission-denied', 'Add-on credits need a paid Pro subscription.');
  const customerId = await ensureCustomer(ports, user, account);
  const { url, discount, codeRefusal } = await openWithCode(ports, offer, sale?.promoCode, (promotionId) =>
    ports.payments.openPackCheckout({
      customerId,
      offer,
      tax,
      promotionId,
      successUrl: afterPaying(user, paths.usage),
      cancelUrl: `${user.origin}${paths.usage}`,
    }),
  );
  await expireOlderCheckouts(ports.payments, customerId);
  return { url, discount, codeRefusal };
};

export const openPortal =
  (ports: ServerPorts) =>
  async (user: User, { returnUrl }: CallableInput<'createStripePortalSession'>) => {
    const target = URL.canParse(returnUrl) ? new URL(returnUrl) : null;
    if (!target || !ports.config.origins.some((origin) => target.href.startsWith(`${origin}/`))) {
      throw new AppError('invalid-argument', 'returnUrl: Expected an address on this site.');
    }
    const customerId = await ensureCustomer(ports, user, (await freshBilling(ports, user)).account);
    return { url: await ports.payments.openPortal(customerId, target.href) };
  };
