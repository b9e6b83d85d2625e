import { expect, test } from 'vitest';
import { connectStripe, withDeadline } from '#adapters/stripe/client.ts';
import { DAY_MS } from '#core/domain/calendar.ts';
import { ANNUAL, MONTHLY, openPackCheckout, openProCheckout } from '../contracts/payments/drivers.ts';
import { runChild } from '../support/child-run.ts';
import { SERVER_ERROR } from '#scripts/stand-ins/stripe/api.ts';
import { listOf } from '#scripts/stand-ins/stripe/views/list.ts';
import { connect, USER, withPurchase } from './connection.ts';

const RATE_LIMITED = { status: 429, body: { error: { type: 'invalid_request_error', code: 'rate_limit' } } };

test('the SDK is not loaded until a call needs it', async () => {
  const script = `
    import { registerHooks } from 'node:module';
    registerHooks({ resolve: (name, context, next) => (name === 'stripe' && console.log('SDK'), next(name, context)) });
    await import('#adapters/stripe/module.ts');
    const { lazyStripePayments } = await import('#adapters/stripe/lazy-payments.ts');
    const payments = lazyStripePayments({ secretKey: 'sk_test_1', webhookSecret: null }, console);
    console.log('wired');
    await payments.readWebhook('', '').catch((error) => console.log(error.code));`;
  const { stdout } = await runChild(process.execPath, ['--input-type=module', '-e', script]).finished;
  expect(stdout).toMatch(/^wired\n(SDK\n)+invalid-argument\n$/);
});

test('a 429 is waited out, and one that lasts is an outage', async () => {
  const { payments, traffic } = await connect();
  const limited = (count) => Array.from({ length: count }, () => ({ route: 'POST /customers', reply: RATE_LIMITED }));
  traffic.faults.push(...limited(2));
  await expect(payments.createCustomer(USER)).resolves.toMatch(/^cus_/);
  traffic.faults.push(...limited(5));
  await expect(payments.createCustomer(USER)).rejects.toMatchObject({ code: 'unavailable' });
});

test('an outage is unavailable, and the adapter recovers from it', async () => {
  const { traffic, read } = await withPurchase();
  traffic.isDown = true;
  await expect(read()).rejects.toMatchObject({ code: 'unavailable' });
  traffic.isDown = false;
  expect((await read()).subscriptions).toHaveLength(1);
});

test('a request that hangs ends at the call’s deadline', async () => {
  const { options, traffic } = await connect();
  traffic.faults.push({ route: 'GET /prices', before: () => new Promise(() => {}) });
  const listing = withDeadline(() => connectStripe(options).prices.list(), 300);
  await expect(listing).rejects.toMatchObject({ type: 'StripeConnectionError' });
});

test('a 404 with no error in it is not taken for success', async () => {
  const { payments, traffic, subscription } = await withPurchase();
  const fault = { route: 'POST /subscriptions/:id', reply: { status: 404, body: {} } };
  traffic.faults.push(fault, fault);
  await expect(payments.cancelAtPeriodEnd(subscription.id)).rejects.toMatchObject({ code: 'unavailable' });
});

test('a switch whose reply is lost is charged once', async () => {
  const { payments, traffic, sandbox, subscription } = await withPurchase();
  traffic.faults.push({ route: 'POST /subscriptions/:id', losesReply: true });
  await payments.switchToAnnual(subscription.id, subscription.periodStart, ANNUAL, 9000);
  expect(sandbox.listCharges().map((charge) => charge.amountCents)).toEqual([1000, 9000]);
});

test('a key that replays a 500 does not lock the user out, and still gives one customer', async () => {
  const { payments, traffic, sandbox } = await connect();
  traffic.faults.push({ route: 'POST /customers', reply: SERVER_ERROR, isRemembered: true });
  const first = await payments.createCustomer(USER);
  expect(await payments.createCustomer(USER)).toBe(first);
  expect(sandbox.customers()).toHaveLength(1);
});

test('a switch to monthly that was cut short is finished by the next try', async () => {
  const { payments, traffic, subscription, read } = await withPurchase(openProCheckout, 'pro-annual');
  const fault = { route: 'POST /subscription_schedules/:id', reply: SERVER_ERROR };
  traffic.faults.push(fault, fault);
  await expect(payments.setNextCycle(subscription.id, MONTHLY)).rejects.toMatchObject({ code: 'unavailable' });
  expect((await read()).subscriptions[0].nextCycle).toBeNull();
  await payments.setNextCycle(subscription.id, MONTHLY);
  expect((await read()).subscriptions[0].nextCycle).toBe('monthly');
});

test('a payment that lands while endIfUnpaid is at work saves the subscription', async () => {
  const { payments, traffic, sandbox, clock, customerId, subscription, read } = await withPurchase();
  sandbox.failNextRenewal(customerId);
  clock.advance(32 * DAY_MS);
  const { invoiceId } = (await read()).subscriptions[0].openRenewal;
  traffic.faults.push({ route: 'POST /invoices/:id/void', before: () => sandbox.payInvoice(invoiceId) });
  await payments.endIfUnpaid(subscription.id, subscription.paidThrough);
  expect(traffic.faults).toEqual([]);
  expect((await read()).subscriptions[0].status).toBe('active');
});

test('a subscription waits for its checkout to complete, though not for ever', async () => {
  const { traffic, clock, sessionId, read } = await withPurchase();
  const notYet = { route: 'GET /checkout/sessions', reply: { status: 200, body: listOf([]) } };
  traffic.faults.push(notYet);
  expect((await read()).subscriptions).toMatchObject([{ status: 'incomplete', paidThrough: null }]);
  expect((await read()).subscriptions).toMatchObject([{ status: 'active', checkout: { sessionId } }]);

  clock.advance(DAY_MS);
  traffic.faults.push(notYet);
  expect((await read()).subscriptions).toMatchObject([{ status: 'active', checkout: null }]);
});

test('a subscription in the flexible billing mode is not switched', async () => {
  const { payments, account, sessionId, subscription } = await withPurchase();
  delete account.creationParams.get(sessionId).subscription_data;
  await expect(payments.switchToAnnual(subscription.id, subscription.periodStart, ANNUAL)).rejects.toThrow(
    'ask support',
  );
});

test('a deleted customer is still read if Stripe will not list for it', async () => {
  const { payments, sandbox, account, customerId, read } = await withPurchase();
  account.traits.listsDeletedCustomers = false;
  sandbox.deleteCustomer(customerId);
  expect(await read()).toMatchObject({ customerDeleted: true, subscriptions: [], packs: [] });
  expect(await payments.listInvoices(customerId, 20)).toEqual([]);
  expect(await payments.listOpenCheckouts(customerId)).toEqual([]);
});

test.for([
  ['warning_needs_response', []],
  ['warning_closed', []],
  ['under_review', ['open']],
  ['appeal_needs_response', ['lost']],
  ['appeal_under_review', ['lost']],
  ['prevented', ['won']],
])('a dispute that is %s counts as %j', async ([word, statuses]) => {
  const { sandbox, account, sessionId, read } = await withPurchase(openPackCheckout);
  account.disputeStatuses.set(sandbox.openDispute(sessionId), word);
  expect((await read()).packs[0].disputes.map((dispute) => dispute.status)).toEqual(statuses);
});

test('a webhook that was signed over five minutes ago is refused', async () => {
  const { payments, options } = await connect();
  const signed = { payload: '{}', secret: options.webhookSecret, timestamp: Math.floor(Date.now() / 1000) - 301 };
  const signature = connectStripe(options).webhooks.generateTestHeaderString(signed);
  await expect(payments.readWebhook('{}', signature)).rejects.toMatchObject({ code: 'invalid-argument' });
});

test('a refused key reaches neither the user nor the log', async () => {
  const { payments, logged } = await connect({ secretKey: 'sk_test_wrong' });
  await expect(payments.fetchBilling('cus_1')).rejects.toMatchObject({ message: 'Payments are not set up correctly.' });
  expect(JSON.stringify(logged)).toContain('Invalid API Key provided: [key]');
});

test('an account with no prices says so', async () => {
  const { payments } = await connect({ isBlank: true });
  await expect(openProCheckout(payments, 'cus_1')).rejects.toThrow('there is no price for pro-monthly');
});
