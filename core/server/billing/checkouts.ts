import type { CallableInput } from '#ports/callables.ts';
import { AppError } from '#ports/errors.ts';
import type { Account } from '#ports/records/account.ts';
import type { PaymentsPort } from '#ports/server/payments.ts';
import type { ServerPorts } from '#ports/server/server-ports.ts';
import { mayBuyPacks } from '../../domain/ledger/view.ts';
import { CHECKOUT_RETURN, paths } from '../../domain/paths.ts';
import { consentWording } from '../../domain/plans.ts';
import { openAccount } from '../accounts/open-account.ts';
import type { User } from '../caller.ts';
import { countCall } from '../rate-limit.ts';
import { ensureCustomer } from './ensure-customer.ts';
import { syncBilling } from './sync-billing.ts';

const afterPaying = ({ origin }: User, path: string) =>
  `${origin}${path}?${CHECKOUT_RETURN.key}=${CHECKOUT_RETURN.value}`;

/** Syncs with the provider before a sale, since a late webhook may have left the stored account out of date. */
async function freshAccount(ports: ServerPorts, user: User): Promise<Account> {
  await openAccount(ports)(user);
  await countCall(ports)(user.uid, 'changeBilling');
  return syncBilling(ports)(user.uid);
}

/** Call it after creating a checkout, so that racing requests all keep the same one: the newest. */
async function expireOlderCheckouts(payments: PaymentsPort, customerId: string): Promise<void> {
  const [, ...older] = await payments.listOpenCheckouts(customerId);
  await Promise.all(older.map((sessionId) => payments.expireCheckout(sessionId)));
}

export const openProCheckout =
  (ports: ServerPorts) =>
  async (user: User, { pricingId }: CallableInput<'createProPurchaseSession'>) => {
    const account = await freshAccount(ports, user);
    if (account.subscription) throw new AppError('permission-denied', 'You already have a Pro subscription.');
    const customerId = await ensureCustomer(ports, user, account);
    const { clientSecret } = await ports.payments.openSubscriptionCheckout({
      customerId,
      pricingId,
      consentWording: consentWording(pricingId),
      returnUrl: afterPaying(user, paths.currentPlan),
    });
    await expireOlderCheckouts(ports.payments, customerId);
    return { clientSecret };
  };

export const openPackCheckout = (ports: ServerPorts) => async (user: User) => {
  const account = await freshAccount(ports, user);
  if (!mayBuyPacks(account)) throw new AppError('permission-denied', 'Add-on credits need a paid Pro subscription.');
  const customerId = await ensureCustomer(ports, user, account);
  const { url } = await ports.payments.openPackCheckout({
    customerId,
    successUrl: afterPaying(user, paths.usage),
    cancelUrl: `${user.origin}${paths.usage}`,
  });
  await expireOlderCheckouts(ports.payments, customerId);
  return { url };
};

export const openPortal =
  (ports: ServerPorts) =>
  async (user: User, { returnUrl }: CallableInput<'createStripePortalSession'>) => {
    const target = URL.canParse(returnUrl) ? new URL(returnUrl) : null;
    if (!target || !ports.config.origins.some((origin) => target.href.startsWith(`${origin}/`))) {
      throw new AppError('invalid-argument', 'returnUrl: Expected an address on this site.');
    }
    const customerId = await ensureCustomer(ports, user, await freshAccount(ports, user));
    return { url: await ports.payments.openPortal(customerId, target.href) };
  };
