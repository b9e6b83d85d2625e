import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { connectStripe } from '#adapters/stripe/client.ts';
import { lazyStripePayments } from '#adapters/stripe/lazy-payments.ts';
import { priceIdFor } from '#adapters/stripe/prices.ts';
import { DAY_MS } from '#core/domain/calendar.ts';
import { openPackCheckout, openProCheckout, quietLog, SITE } from '../contracts/payments/drivers.ts';
import { startStripeStandIn } from '#scripts/stand-ins/stripe/stand-in.ts';
import { stripeSchemas } from '#scripts/stand-ins/stripe/api.ts';

async function subscribed(options = {}) {
  const standIn = await startStripeStandIn(options);
  onTestFinished(standIn.close);
  const connection = { secretKey: standIn.secretKey, webhookSecret: standIn.webhookSecret, apiUrl: standIn.url };
  const payments = lazyStripePayments(connection, quietLog);
  const customer = await payments.createCustomer({ uid: 'mara', email: 'mara@example.com', replaces: null });
  standIn.sandbox.payCheckout((await openProCheckout(payments, customer)).sessionId);
  const { id } = standIn.sandbox.customer(customer).subscriptions[0];
  return { ...standIn, payments, stripe: connectStripe(connection), customer, id };
}

const checkout =
  (changes) =>
  async ({ stripe, customer }) =>
    stripe.checkout.sessions.create({
      customer,
      mode: 'subscription',
      line_items: [{ price: await priceIdFor(stripe, 'pro-monthly'), quantity: 1 }],
      ui_mode: 'embedded_page',
      return_url: SITE,
      managed_payments: { enabled: false },
      ...changes,
    });

const update =
  (params) =>
  ({ stripe, id }) =>
    stripe.subscriptions.update(id, params);

test.for([
  ['/ui_mode must be equal to one of', checkout({ ui_mode: 'embedded' })],
  ['additional properties payment_method_types', checkout({ payment_method_types: ['card'] })],
  ['takes `return_url` only', checkout({ success_url: SITE })],
  ['Managed Payments', checkout({ managed_payments: undefined })],
  ['more than 4 levels', checkout({ expand: ['a.b.c.d.e'] })],
  ['cannot be expanded (plan)', update({ expand: ['plan'] })],
  ['only specify one of', update({ cancel_at: '', cancel_at_period_end: false })],
  ['does not model `billing_cycle_anchor`', update({ billing_cycle_anchor: { type: 'now' } })],
  ['Unrecognized request URL', ({ stripe }) => stripe.balance.retrieve()],
])('a stale or wrong request is refused and recorded: %s', async ([reason, request]) => {
  const standIn = await subscribed();
  await expect(request(standIn)).rejects.toThrow(reason);
  expect(standIn.traffic.violations).toEqual([expect.stringContaining(reason)]);
});

test('it cannot answer with a field that the SDK no longer has', async () => {
  const { build } = await stripeSchemas();
  expect(() => build('Subscription', { current_period_end: 1 })).toThrow('current_period_end');
});

test('its controls move the clock, fail a renewal and refund a pack, and signed webhooks follow', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'cold-open-stand-in-'));
  const received = [];
  const receiver = createServer(async (request, response) => {
    received.push([await text(request), request.headers['stripe-signature']]);
    response.end();
  });
  await once(receiver.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    receiver.close();
    rmSync(folder, { recursive: true });
  });
  const clockFile = join(folder, 'clock');
  const webhookUrl = `http://127.0.0.1:${receiver.address().port}`;
  const { url, payments, sandbox, customer } = await subscribed({ webhookUrl, clockFile });
  const control = (name, data) => fetch(`${url}/control/${name}`, { method: 'POST', body: JSON.stringify(data) });

  sandbox.payCheckout((await openPackCheckout(payments, customer)).sessionId);
  await control('refund-pack', { email: 'mara@example.com', amountCents: 99 });
  await control('fail-next-renewal', { email: 'mara@example.com' });
  await control('advance-clock', { ms: 32 * DAY_MS });

  expect(Number(readFileSync(clockFile, 'utf8'))).toBe(32 * DAY_MS);
  expect(await payments.fetchBilling(customer)).toMatchObject({
    subscriptions: [{ status: 'past_due' }],
    packs: [{ refundedCents: 99 }],
  });
  expect(received.map(([body]) => JSON.parse(body).type)).toContain('invoice.payment_failed');
  for (const webhook of received) expect(await payments.readWebhook(...webhook)).toEqual({ customerId: customer });
  expect((await control('refund-pack', { email: 'nobody@example.com' })).status).toBe(400);
});
