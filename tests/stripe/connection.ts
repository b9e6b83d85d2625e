import { expect, onTestFinished } from 'vitest';
import { lazyStripePayments } from '#adapters/stripe/lazy-payments.ts';
import { startStripeStandIn } from '#scripts/stand-ins/stripe/stand-in.ts';
import { openProCheckout } from '../contracts/payments/drivers.ts';

export const USER = { uid: 'mara', email: null, replaces: null };

export async function connect({ isBlank, ...keys } = {}) {
  const standIn = await startStripeStandIn({ isBlank });
  onTestFinished(async () => {
    await standIn.close();
    expect(standIn.traffic.violations).toEqual([]);
  });
  const logged = [];
  const options = { secretKey: standIn.secretKey, webhookSecret: standIn.webhookSecret, apiUrl: standIn.url, ...keys };
  const payments = lazyStripePayments(options, { info() {}, error: (...entry) => logged.push(entry) });
  return { ...standIn, options, payments, logged };
}

export async function withPurchase(openCheckout = openProCheckout, pricingId?: string) {
  const connection = await connect();
  const { payments, sandbox } = connection;
  const customerId = await payments.createCustomer(USER);
  const { sessionId } = await openCheckout(payments, customerId, pricingId);
  sandbox.payCheckout(sessionId);
  const read = () => payments.fetchBilling(customerId);
  const charged = () => sandbox.listCharges(customerId).map((charge) => charge.amountCents);
  return { ...connection, charged, customerId, sessionId, read, subscription: (await read()).subscriptions[0] };
}
