import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { TEST_CARDS } from '#adapters/memory/payments/cards.ts';
import { scheduleSwitch } from '#adapters/memory/payments/switches.ts';
import { DAY_MS, HOUR_MS } from '#core/domain/calendar.ts';
import { openProCheckout } from '../contracts/payments/drivers.ts';
import { sandboxAtCheckout } from './sandbox.ts';

test('months are counted from the anchor, through short months and a leap day', async () => {
  const { sandbox, clock, sessionId } = await sandboxAtCheckout('2027-12-31T10:00:00Z');
  sandbox.payCheckout(sessionId);
  clock.set('2028-04-01');
  const ends = sandbox.listCharges().map(({ period }) => period.end.toISOString().slice(0, 13));
  expect(ends).toEqual(['2028-01-31T10', '2028-02-29T10', '2028-03-31T10', '2028-04-30T10']);
});

test('one jump of the clock gives the same records and events as many', async () => {
  const steps = fc.array(fc.integer({ min: 0, max: 40 * DAY_MS }), { maxLength: 20 });
  await fc.assert(
    fc.asyncProperty(steps, fc.boolean(), async (jumpsMs, declines) => {
      async function live(jumps) {
        const { sandbox, clock, sessionId, customerId } = await sandboxAtCheckout();
        sandbox.payCheckout(sessionId);
        if (declines) sandbox.failNextRenewal(customerId);
        const events = [0, ...jumps].flatMap((ms) => (clock.advance(ms), sandbox.takeEvents()));
        return { events, customers: sandbox.customers() };
      }
      expect(await live(jumpsMs)).toEqual(await live([jumpsMs.reduce((sum, ms) => sum + ms, 0)]));
    }),
  );
});

test('a declined renewal is tried four times in fifteen days, and then the subscription ends', async () => {
  const { sandbox, clock, sessionId, customerId, subscription } = await sandboxAtCheckout();
  sandbox.payCheckout(sessionId);
  sandbox.failNextRenewal(customerId);
  expect(sandbox.updateCard(customerId, TEST_CARDS.declined)).toBe('declined');
  clock.set((await subscription()).periodEnd);
  clock.advance(HOUR_MS + 15 * DAY_MS - 1);
  expect((await subscription()).status).toBe('past_due');
  clock.advance(1);
  expect((await subscription()).status).toBe('ended');
  expect(sandbox.takeEvents().filter(({ type }) => type === 'invoice.payment_failed')).toHaveLength(4);
  sandbox.updateCard(customerId);
  expect(sandbox.listCharges()).toHaveLength(1);
});

test('a schedule’s phase that names a card keeps it, and loses the discount that it leaves out', async () => {
  const { sandbox, records, clock, customerId, subscription } = await sandboxAtCheckout();
  sandbox.payCheckout((await openProCheckout(sandbox.port, customerId, 'pro-annual')).sessionId);
  const [{ id, cardId, offer }] = sandbox.customer(customerId).subscriptions;
  sandbox.applyCoupon(id, 50);
  const monthly = { ...offer, cycle: 'monthly', amountCents: 1000 };
  records.onSubscription(scheduleSwitch)(id, monthly, { cardId, keepsDiscount: false, tax: false, quantity: 1 });
  sandbox.failNextRenewal(customerId);
  sandbox.updateCard(customerId, TEST_CARDS.pays, { forSubscriptions: true });
  clock.advance(367 * DAY_MS);
  expect(await subscription()).toMatchObject({ status: 'past_due', openRenewal: { amountCents: 1000 } });
});

test('an amount too small for a card is left for the next invoice', async () => {
  const { sandbox, clock, sessionId, subscription } = await sandboxAtCheckout();
  sandbox.payCheckout(sessionId);
  sandbox.applyCoupon((await subscription()).id, 97);
  clock.advance(63 * DAY_MS);
  expect(sandbox.listCharges().map(({ amountCents }) => amountCents)).toEqual([1000, 60]);
});

test('events are kept for 30 days, and a customer cannot be searched for in its first minute', async () => {
  const { sandbox, clock, sessionId, customerId } = await sandboxAtCheckout();
  sandbox.payCheckout(sessionId);
  const events = sandbox.takeEvents();
  expect(await sandbox.port.findCustomersOf('mara')).toEqual([]);
  clock.advance(30 * DAY_MS);
  expect(await sandbox.port.findCustomersOf('mara')).toEqual([customerId]);
  expect(sandbox.listEvents()).toEqual(events);
  clock.advance(1000);
  expect(sandbox.listEvents()).toEqual([]);
});

test('events that were refused are sent again later, after a restart too', async () => {
  const { sandbox, clock, sessionId, customerId, restart } = await sandboxAtCheckout();
  sandbox.payCheckout(sessionId);
  const { failed } = await sandbox.deliverWebhooks(() => Promise.reject(new Error('down')));
  expect(failed).toBeGreaterThan(0);

  const { deliverWebhooks, port } = restart();
  const receive = async (...webhook) => expect(await port.readWebhook(...webhook)).toEqual({ customerId });
  expect(await deliverWebhooks(receive)).toEqual({ delivered: 0, failed: 0 });
  clock.advance(1000);
  const rounds = await Promise.all([deliverWebhooks(receive), deliverWebhooks(receive)]);
  expect(rounds.map((round) => round.delivered)).toEqual([failed, 0]);
});

test('a signature is good for five minutes', async () => {
  const { sandbox, clock, sessionId } = await sandboxAtCheckout();
  sandbox.payCheckout(sessionId);
  const { rawBody, signature } = sandbox.signEvent(sandbox.takeEvents()[0]);
  clock.advance(300_000);
  await expect(sandbox.port.readWebhook(rawBody, signature)).resolves.not.toBeNull();
  clock.advance(1000);
  await expect(sandbox.port.readWebhook(rawBody, signature)).rejects.toMatchObject({ code: 'invalid-argument' });
});

test.for([0, -1, 1.5, 1001, Number.NaN])('a refund of %d cents is refused and changes nothing', async (cents) => {
  const { sandbox, sessionId } = await sandboxAtCheckout();
  sandbox.payCheckout(sessionId);
  const before = sandbox.customers();
  expect(() => sandbox.refund(sessionId, cents)).toThrow('from 1 to 1000');
  expect(sandbox.customers()).toEqual(before);
});

test('no card number is kept, and only the test card pays', async () => {
  const { sandbox, sessionId, customerId } = await sandboxAtCheckout();
  expect(sandbox.payCheckout(sessionId, { cardNumber: '5555 5555 5555 4444' })).toBe('unknown-card');
  expect(sandbox.payCheckout(sessionId, { cardNumber: ' 4242-4242-4242-4242 ' })).toBe('paid');
  sandbox.updateCard(customerId, '4242424242424242');
  expect(JSON.stringify([sandbox.customers(), sandbox.takeEvents()])).not.toMatch(/4242\W?4242|5555\W?5555/);
});
