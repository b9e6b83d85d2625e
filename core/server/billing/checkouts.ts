import type { CallableInput, Discount } from '#ports/callables.ts';
import { AppError } from '#ports/errors.ts';
import type { Account, PricingId } from '#ports/records/account.ts';
import type { Offer } from '#ports/server/payments.ts';
import type { ServerConfig, ServerPorts } from '#ports/server/server-ports.ts';
import { ALREADY_SUBSCRIBED, stillPending } from '../../domain/ledger/offers.ts';
import { CHECKOUT_RETURN, PACKS_BEFORE_KEY, paths } from '../../domain/paths.ts';
import { consentWording, offerFor, PACK, PLANS, RIGHT_TO_WITHDRAW_FROM_PACK } from '../../domain/plans.ts';
import { discountedTerms, discountEndWording } from '../../domain/promotions.ts';
import { requireNoDeletion } from '../accounts/bookkeeping.ts';
import { openAccount, verifiedAddress } from '../accounts/open-account.ts';
import type { User } from '../kit/caller.ts';
import { countCall } from '../kit/rate-limit.ts';
import { openWithCode } from '../promotions/promo-codes.ts';
import { ensureCustomer } from './ensure-customer.ts';
import { syncIfPossible } from './sync-billing.ts';

type Sale = CallableInput<'createCreditPackCheckoutSession'>;

const afterPaying = ({ origin }: User, path: string) =>
  `${origin}${path}?${CHECKOUT_RETURN.key}=${CHECKOUT_RETURN.value}`;

/** The server's own price. A page that was loaded before a deploy may show another, and then nothing is sold. */
function termsOfSale({ brand, tax = false }: ServerConfig, lookupKey: Offer['lookupKey'], sale: Sale) {
  const offer = offerFor(lookupKey, brand.suiteName);
  const shown = sale?.shownPrice;
  const isResized = lookupKey === 'credit-pack' && (shown?.credits ?? PACK.credits) !== PACK.credits;
  if (shown && (isResized || shown.amountCents !== offer.amountCents || shown.taxAdded !== (tax === true))) {
    throw new AppError('aborted', 'The price has changed since this page was loaded. Please reload the page.', {
      reason: 'price-changed',
    });
  }
  return { offer, tax };
}

async function freshCustomer(ports: ServerPorts, user: User, purchase?: 'buyPro' | 'buyPack') {
  await openAccount(ports)(user);
  await countCall(ports)(user.uid, 'changeBilling');
  return ensureCustomer(ports, user, purchase);
}

/**
 * Call it after creating a checkout, so that racing requests all keep the same one: the newest. A deletion that has
 * begun meanwhile may have missed it, so the buyer does not get it then.
 */
async function keepNewestCheckout({ payments, store }: ServerPorts, uid: string, customerId: string): Promise<void> {
  const [, ...older] = await payments.listOpenCheckouts(customerId);
  await Promise.all(older.map((sessionId) => payments.expireCheckout(sessionId)));
  await requireNoDeletion(store, uid);
}

function consentFor(
  { config }: ServerPorts,
  account: Account,
  pricingId: PricingId,
  discount: Discount | null,
  now: Date,
) {
  const price = discount && discountedTerms(discount, PLANS[pricingId].amountCents);
  const wording = consentWording(pricingId, { ...price, tax: config.tax });
  if (!discount?.endsAt) return wording;
  const timeZone = account.localDays?.timeZone ?? 'UTC';
  return `${wording} ${discountEndWording(now, discount.endsAt, timeZone)}`;
}

export const openProCheckout =
  (ports: ServerPorts) =>
  async (user: User, { pricingId, ...sale }: CallableInput<'createProPurchaseSession'>) => {
    const { payments, config } = ports;
    const { offer, tax } = termsOfSale(config, pricingId, sale);
    const { account, customerId } = await freshCustomer(ports, user, 'buyPro');
    const order = {
      offer,
      uid: user.uid,
      typedCode: sale.promoCode,
      address: verifiedAddress(user),
      now: ports.clock.billingNow(),
    };
    const { sessionId, ...checkout } = await openWithCode(ports, order, (promotionId, discount) =>
      payments.openSubscriptionCheckout({
        customerId,
        offer,
        tax,
        promotionId,
        consentWording: consentFor(ports, account, pricingId, discount, order.now),
        returnUrl: afterPaying(user, paths.currentPlan),
      }),
    );
    await keepNewestCheckout(ports, user.uid, customerId);

    // An older checkout can have been paid between the sync and its expiry.
    const { subscriptions } = await payments.fetchBilling(customerId);
    const paidMeanwhile = subscriptions.find(({ status }) => status !== 'ended');
    if (!paidMeanwhile) return checkout;
    await payments.expireCheckout(sessionId);
    await syncIfPossible(ports, user.uid);
    const pending = paidMeanwhile.status === 'incomplete';
    throw new AppError('permission-denied', pending ? stillPending(config.brand.supportEmail) : ALREADY_SUBSCRIBED);
  };

export const openPackCheckout = (ports: ServerPorts) => async (user: User, sale?: Sale) => {
  const { offer, tax } = termsOfSale(ports.config, 'credit-pack', sale);
  const { account, customerId } = await freshCustomer(ports, user, 'buyPack');
  const order = {
    offer,
    uid: user.uid,
    typedCode: sale?.promoCode,
    address: verifiedAddress(user),
    now: ports.clock.billingNow(),
  };
  const { url, discount, codeRefusal } = await openWithCode(ports, order, (promotionId) =>
    ports.payments.openPackCheckout({
      customerId,
      offer,
      tax,
      promotionId,
      successUrl: `${afterPaying(user, paths.usage)}&${PACKS_BEFORE_KEY}=${account.packsBought}`,
      cancelUrl: `${user.origin}${paths.usage}`,
      notice: RIGHT_TO_WITHDRAW_FROM_PACK,
    }),
  );
  await keepNewestCheckout(ports, user.uid, customerId);
  return { url, discount, codeRefusal };
};

export const openPortal =
  (ports: ServerPorts) =>
  async (user: User, { returnUrl }: CallableInput<'createStripePortalSession'>) => {
    const target = URL.canParse(returnUrl) ? new URL(returnUrl) : null;
    if (!target || !ports.config.origins.some((origin) => target.href.startsWith(`${origin}/`))) {
      throw new AppError('invalid-argument', 'returnUrl: Expected an address on this site.');
    }
    const { customerId } = await freshCustomer(ports, user);
    return { url: await ports.payments.openPortal(customerId, target.href) };
  };
