import { expect, test, vi } from 'vitest';
import { inspectCatalogue } from '#adapters/stripe/account-setup.ts';
import { connectStripe } from '#adapters/stripe/client.ts';
import { findPrice } from '#adapters/stripe/prices.ts';
import { writeMonthlySwitch } from '#adapters/stripe/schedules.ts';
import { DAY_MS } from '#core/domain/calendar.ts';
import { catalogue, offerFor } from '#core/domain/plans.ts';
import { openProCheckout, SITE, WORDING } from '../contracts/payments/drivers.ts';
import { connect, USER, withPurchase } from './connection.ts';

const released = (lookupKey) => offerFor(lookupKey, 'Cold Open');
const dearer = (offer) => ({ ...offer, amountCents: offer.amountCents + 200 });

async function shop() {
  const connection = await connect();
  const { payments, sandbox, options } = connection;
  let buyers = 0;

  /** What a new buyer is charged for Pro and for a pack. */
  async function buy(offerOf) {
    const customerId = await payments.createCustomer({ ...USER, uid: `buyer-${buyers++}` });
    const pro = { customerId, consentWording: WORDING, returnUrl: SITE };
    const pack = { customerId, successUrl: SITE, cancelUrl: SITE };
    sandbox.payCheckout((await payments.openSubscriptionCheckout({ ...pro, offer: offerOf('pro-monthly') })).sessionId);
    sandbox.payCheckout((await payments.openPackCheckout({ ...pack, offer: offerOf('credit-pack') })).sessionId);
    return sandbox.listCharges(customerId).map((charge) => charge.amountCents);
  }

  /** Returns how many things it changed. */
  async function setUp(offers) {
    const findings = (await inspectCatalogue(connectStripe(options), offers)).filter((each) => each.repair);
    for (const { repair } of findings) await repair();
    return findings.length;
  }

  /** What an earlier release, which goes by the plain lookup keys, would sell at. */
  const plainPrices = () =>
    Promise.all(
      ['pro-monthly', 'credit-pack'].map(async (key) => (await findPrice(connectStripe(options), key)).unit_amount),
    );

  return { ...connection, buy, setUp, plainPrices };
}

test('with new prices set up before the deploy, each release sells at its own, also after a rollback', async () => {
  const { buy, setUp, plainPrices } = await shop();
  expect(await setUp(catalogue('Cold Open').map(dearer))).toBe(3);
  expect(await buy(released)).toEqual([1000, 499]);
  expect(await buy((key) => dearer(released(key)))).toEqual([1200, 699]);
  expect(await buy(released)).toEqual([1000, 499]);
  expect(await plainPrices()).toEqual([1000, 499]);
  expect(await setUp(catalogue('Cold Open'))).toBe(0);
});

test('a deploy before setup-stripe sells at the new prices, and setup-stripe adopts them', async () => {
  const { buy, setUp, plainPrices } = await shop();
  const buyDearer = () => buy((key) => dearer(released(key)));
  expect(await Promise.all([buyDearer(), buyDearer()])).toEqual([
    [1200, 699],
    [1200, 699],
  ]);
  expect(await plainPrices()).toEqual([1000, 499]);
  expect(await setUp(catalogue('Cold Open').map(dearer))).toBe(1);
});

test('an account with no products says so, and sells nothing', async () => {
  const { payments } = await connect({ isBlank: true });
  const pack = { customerId: await payments.createCustomer(USER), successUrl: SITE, cancelUrl: SITE };
  await expect(payments.openPackCheckout({ ...pack, offer: released('credit-pack') })).rejects.toThrow(
    'not set up yet',
  );
});

test('a switch to annual charges for one year, at the offer', async () => {
  const { payments, subscription, charged, read } = await withPurchase();
  const terms = [subscription.id, subscription.periodStart, dearer(released('pro-annual'))];
  expect(await payments.quoteAnnual(...terms)).toBe(9200);
  await payments.switchToAnnual(...terms, 9200);
  expect(charged()).toEqual([1000, 9200]);
  expect((await read()).subscriptions).toMatchObject([{ nextCharge: { amountCents: 10_200 }, oddities: [] }]);
});

test('a switch to monthly charges for one month, at the offer', async () => {
  const { payments, subscription, charged, read, clock } = await withPurchase(openProCheckout, 'pro-annual');
  await payments.setNextCycle(subscription.id, dearer(released('pro-monthly')));
  expect((await read()).subscriptions).toMatchObject([{ amountCents: 10_000, nextCharge: { amountCents: 1200 } }]);
  clock.advance(367 * DAY_MS);
  expect(charged()).toEqual([10_000, 1200]);
});

test('a second try at a switch is charged what it was quoted, though the first holds the balance', async () => {
  const { payments, sandbox, customerId, subscription, charged } = await withPurchase();
  const terms = [subscription.id, subscription.periodStart, released('pro-annual')];
  sandbox.addBalance(customerId, 500);
  sandbox.requireConfirmation(customerId);
  await payments.switchToAnnual(...terms, 8500);
  expect(await payments.quoteAnnual(...terms)).toBe(8500);
  await payments.switchToAnnual(...terms, 8500);
  const open = (await payments.listInvoices(customerId, 20)).filter(({ status }) => status === 'open');
  expect(open).toHaveLength(1);
  sandbox.payInvoice(open[0].id, { confirm: true });
  expect(charged()).toEqual([1000, 8500]);
});

test.each([
  ['names another amount', { status: 200, body: { object: 'invoice', amount_due: 0 } }],
  ['is refused', { status: 400, body: { error: { type: 'invalid_request_error', message: 'Nothing to prorate.' } } }],
])('a second try succeeds if the first is paid meanwhile, and its preview %s', async (_, reply) => {
  const { payments, sandbox, customerId, subscription, charged, traffic } = await withPurchase();
  const terms = [subscription.id, subscription.periodStart, released('pro-annual'), 9000];
  sandbox.requireConfirmation(customerId);
  await payments.switchToAnnual(...terms);
  const waiting = (await payments.listInvoices(customerId, 20)).find(({ status }) => status === 'open');
  traffic.faults.push(
    { route: 'GET /invoices', before: () => sandbox.payInvoice(waiting.id, { confirm: true }) },
    { route: 'POST /invoices/create_preview', reply },
  );
  expect(await payments.switchToAnnual(...terms)).toBeUndefined();
  expect(charged()).toEqual([1000, 9000]);
});

test('a code that Stripe refuses without naming a parameter is still named as the cause', async () => {
  const { payments, traffic } = await connect();
  const pack = { customerId: await payments.createCustomer(USER), successUrl: SITE, cancelUrl: SITE };
  const error = { type: 'invalid_request_error', message: 'This promotion code cannot be redeemed.' };
  traffic.faults.push({ route: 'POST /checkout/sessions', reply: { status: 400, body: { error } } });
  await expect(
    payments.openPackCheckout({ ...pack, offer: released('credit-pack'), promotionId: 'promo_first' }),
  ).rejects.toThrow('This code cannot be used');
});

test('a switch to monthly keeps a tax rate that the operator has set by hand', async () => {
  const { options, subscription: bought } = await withPurchase(openProCheckout, 'pro-annual');
  const stripe = connectStripe(options);
  const schedule = await stripe.subscriptionSchedules.create({ from_subscription: bought.id });
  const subscription = { ...(await stripe.subscriptions.retrieve(bought.id)), default_tax_rates: [{ id: 'txr_vat' }] };
  // The stand-in has no tax rates, so the request is looked at and not sent.
  const update = vi.spyOn(stripe.subscriptionSchedules, 'update').mockResolvedValue(schedule);
  await writeMonthlySwitch(stripe, subscription, schedule, 'price_monthly');
  expect(update.mock.calls[0][1].phases.map((phase) => phase.default_tax_rates)).toEqual([['txr_vat'], ['txr_vat']]);
});

test('an account whose default adds tax adds none to a sale or a switch that was shown without it', async () => {
  const { account, payments, sandbox, clock, buy } = await shop();
  account.traits.taxesByDefault = true;
  expect(await buy(released)).toEqual([1000, 499]);
  const [{ id }] = sandbox.customers()[0].subscriptions;
  expect(await payments.quoteAnnual(id, clock.billingNow(), released('pro-annual'))).toBe(9000);
});

test.for([
  [{}, ['monthly']],
  [{ applies_to: { products: ['cold-open-pro'] } }, ['monthly']],
  [{ applies_to: { products: ['cold-open-credit-pack'] } }, ['packs']],
  [{ applies_to: { products: ['prod_other'] } }, []],
  [{ applies_to: { products: ['cold-open-pro'] }, metadata: { for: 'annual' } }, ['annual']],
])('a code made in the dashboard with %j is for %j', async ([terms, validFor]) => {
  const { options, payments } = await connect();
  const stripe = connectStripe(options);
  const { id: coupon } = await stripe.coupons.create({ percent_off: 100, ...terms });
  await stripe.promotionCodes.create({ code: 'FRIENDS', promotion: { type: 'coupon', coupon } });
  expect(await payments.listPromotions('friends')).toMatchObject([{ validFor }]);
});

test('Stripe’s form names the size of the pack that is sold, whichever deploy `setup-stripe` ran for', async () => {
  const { payments, options } = await connect();
  const customerId = await payments.createCustomer(USER);
  const offer = { ...released('credit-pack'), credits: 40, productName: '40 add-on credits' };
  await payments.openPackCheckout({ customerId, successUrl: SITE, cancelUrl: SITE, offer });
  const { data } = await connectStripe(options).products.list({ ids: ['cold-open-credit-pack'] });
  expect(data).toMatchObject([{ name: '40 add-on credits' }]);
});
