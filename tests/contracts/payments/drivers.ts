import { expect } from 'vitest';
import { createSandboxPayments } from '#adapters/memory/payments/sandbox-payments.ts';
import { memoryShelves } from '#adapters/memory/shelves.ts';
import { cryptoIds } from '#adapters/node/system.ts';
import { openDatabase } from '#adapters/sqlite/database.ts';
import { sqliteShelves } from '#adapters/sqlite/shelves.ts';
import { lazyStripePayments } from '#adapters/stripe/lazy-payments.ts';
import { addMs, HOUR_MS } from '#core/domain/calendar.ts';
import { catalogue, offerFor } from '#core/domain/plans.ts';
import { startStripeStandIn } from '#scripts/stand-ins/stripe/stand-in.ts';
import { fakeClock } from '#tests/support/world.ts';

export const SITE = 'https://coldopen.example';
export const WORDING = 'I agree that Pro renews until I cancel.';
export const REFUSED = { code: 'invalid-argument' };
export const refusedAs = (words) => ({ ...REFUSED, message: expect.stringContaining(words) });
export const [MONTHLY, ANNUAL, PACK] = ['pro-monthly', 'pro-annual', 'credit-pack'].map((key) =>
  offerFor(key, 'Cold Open'),
);
export const quietLog = { info() {}, error() {} };

export const openProCheckout = (payments, customerId: string, pricingId = 'pro-monthly', terms = {}) =>
  payments.openSubscriptionCheckout({
    customerId,
    offer: offerFor(pricingId, 'Cold Open'),
    consentWording: WORDING,
    returnUrl: `${SITE}/done`,
    ...terms,
  });

export const openPackCheckout = (payments, customerId: string, terms = {}) =>
  payments.openPackCheckout({
    customerId,
    successUrl: `${SITE}/done`,
    cancelUrl: `${SITE}/back`,
    offer: PACK,
    ...terms,
  });

export const createCode = (payments, terms = {}) =>
  payments.createPromotion({
    code: 'HALF',
    percentOff: 50,
    duration: 'once',
    validFor: ['monthly'],
    maxUses: null,
    endsAt: null,
    ...terms,
  });

/** What a test asks about one customer and their first subscription. */
function watching(driver, customerId: string) {
  const billing = () => driver.payments.fetchBilling(customerId);
  const read = async () => (await billing()).subscriptions[0];
  return {
    ...driver,
    customerId,
    billing,
    read,
    charged: async () => (await billing()).payments.map(({ amountCents }) => amountCents),
    invoices: async (limit = 20) =>
      (await driver.payments.listInvoices(customerId, limit)).map(({ status, amountPaid }) => [status, amountPaid]),
    latestInvoice: async () => (await driver.payments.listInvoices(customerId, 1))[0],
    passRenewal: async () => driver.moveTo(addMs((await read()).periodEnd, 2 * HOUR_MS)),
  };
}

export async function givenCustomer(open) {
  const driver = await open();
  return watching(driver, await driver.newCustomer());
}

export async function givenSubscribed(open, pricingId = 'pro-monthly') {
  const customer = await givenCustomer(open);
  await customer.subscribe(customer.customerId, pricingId);
  const first = await customer.read();
  return { ...customer, id: first.id, first };
}

export async function givenPastDue(open) {
  const subscriber = await givenSubscribed(open);
  await subscriber.declineCard(subscriber.customerId);
  await subscriber.passRenewal();
  return subscriber;
}

/** A driver is the port, with the buyer, the bank and the calendar that stand on its far side. */
const sandboxDriver = ({ payments, sandbox, clock, ...rest }) => ({
  payments,
  sandbox,
  newCustomer: () => payments.createCustomer({ uid: cryptoIds.random(), email: 'mara@example.com', replaces: null }),
  subscribe: async (customerId, pricingId) =>
    sandbox.payCheckout((await openProCheckout(payments, customerId, pricingId)).sessionId),
  now: () => clock.billingNow(),
  moveTo: (date: Date) => clock.advance(date.getTime() - clock.billingNow().getTime()),
  declineCard: sandbox.failNextRenewal,
  replaceCard: sandbox.updateCard,
  cancelInPortal: sandbox.cancelInPortal,
  refundedCents: (customerId) =>
    sandbox.listCharges(customerId).map(({ refunds }) => refunds.reduce((sum, each) => sum + each.amountCents, 0)),
  ...rest,
});

function onShelves(shelves, close) {
  const clock = fakeClock();
  const sandbox = createSandboxPayments({
    shelves,
    clock,
    ids: cryptoIds,
    catalogue: catalogue('Cold Open'),
    origin: SITE,
  });
  const { port: payments, sign, deliverWebhooks } = sandbox;
  return sandboxDriver({ payments, sandbox, clock, sign, deliverWebhooks, close });
}

export const DRIVERS = {
  memory: () => onShelves(memoryShelves(), () => {}),

  SQLite() {
    const database = openDatabase(':memory:');
    return onShelves(sqliteShelves(database), () => database.close());
  },

  async 'the Stripe adapter and the stand-in'() {
    const { url, secretKey, webhookSecret, sandbox, clock, traffic, sign, deliverWebhooks, close } =
      await startStripeStandIn({ stoppedAt: fakeClock().billingNow() });
    async function closeWithoutViolations() {
      await close();
      if (traffic.violations.length > 0) throw new Error(`Stripe would refuse:\n${traffic.violations.join('\n')}`);
    }
    const payments = lazyStripePayments({ secretKey, webhookSecret, apiUrl: url }, quietLog);
    return sandboxDriver({ payments, sandbox, clock, sign, deliverWebhooks, close: closeWithoutViolations });
  },
};

export const switchAtQuote = async (payments, id, at, offer = ANNUAL) =>
  payments.switchToAnnual(id, at, offer, await payments.quoteAnnual(id, at, offer));
