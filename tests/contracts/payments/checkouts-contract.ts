import { expect, test } from 'vitest';
import { TEST_CARDS } from '#adapters/memory/payments/cards.ts';
import { addDays } from '#core/domain/calendar.ts';
import { ANNUAL, MONTHLY, openPackCheckout, openProCheckout, WORDING } from './drivers.ts';

/** These need a buyer at the checkout, so they cannot run against Stripe itself. */
export function checkoutsContract(open) {
  async function atCheckout(openCheckout) {
    const driver = await open();
    const customerId = await driver.newCustomer();
    const { sessionId } = await openCheckout(driver.payments, customerId);
    return { ...driver, customerId, sessionId, read: () => driver.payments.fetchBilling(customerId) };
  }

  test('a subscription is sold only with consent and a good card, and remembers the wording', async () => {
    const { payments, sandbox, sessionId, read } = await atCheckout(openProCheckout);
    expect(sandbox.payCheckout(sessionId, { consent: false })).toBe('consent-missing');
    expect(sandbox.payCheckout(sessionId, { cardNumber: TEST_CARDS.declined })).toBe('declined');
    expect((await read()).subscriptions).toEqual([]);
    expect(sandbox.payCheckout(sessionId)).toBe('paid');
    expect(sandbox.payCheckout(sessionId)).toBe('not-open');
    await payments.expireCheckout(sessionId);
    const { subscriptions, packs } = await read();
    const consent = { wording: WORDING, acceptedAt: subscriptions[0].startedAt };
    expect(subscriptions).toMatchObject([{ status: 'active', checkout: { sessionId, consent } }]);
    expect(packs).toEqual([]);
    expect(await payments.findReceiptUrl(sessionId)).toContain('/receipt/');
  });

  test('a checkout expires after a day', async () => {
    const { payments, sandbox, sessionId, customerId, now, moveTo } = await atCheckout(openProCheckout);
    await moveTo(addDays(now(), 1));
    expect(await payments.listOpenCheckouts(customerId)).toEqual([]);
    expect(sandbox.payCheckout(sessionId)).toBe('not-open');
  });

  test('an incomplete subscription expires, and leaves a later one alone', async () => {
    const { payments, sandbox, sessionId, customerId, read, subscribe, now, moveTo } =
      await atCheckout(openProCheckout);
    sandbox.payCheckout(sessionId, { settleLater: true });
    await subscribe(customerId);
    expect((await read()).subscriptions).toMatchObject([
      { status: 'incomplete', paidThrough: null },
      { status: 'active' },
    ]);
    expect(await payments.findReceiptUrl(sessionId)).toBeNull();
    await moveTo(addDays(now(), 1));
    expect((await read()).subscriptions).toMatchObject([{ status: 'ended' }, { status: 'active' }]);
  });

  test('an incomplete subscription that was ended can no longer be paid', async () => {
    const { payments, sandbox, sessionId, read } = await atCheckout(openProCheckout);
    sandbox.payCheckout(sessionId, { settleLater: true });
    await payments.refundAndEnd((await read()).subscriptions[0].id);
    expect((await read()).subscriptions).toMatchObject([{ status: 'ended' }]);
    expect(() => sandbox.settleCheckout(sessionId)).toThrow('no payment pending');
  });

  test('a disputed subscription is ended without a refund', async () => {
    const { payments, sandbox, sessionId, customerId, read, refundedCents } = await atCheckout(openProCheckout);
    sandbox.payCheckout(sessionId);
    sandbox.openDispute(sessionId);
    await payments.refundAndEnd((await read()).subscriptions[0].id);
    expect((await read()).subscriptions).toMatchObject([{ status: 'ended' }]);
    expect(refundedCents(customerId)).toEqual([0]);
  });

  test.for([
    ['paid', 1],
    ['failed', 0],
  ])('a pack that is complete but unpaid, and then %s, counts %i times', async ([outcome, count]) => {
    const { sandbox, sessionId, read } = await atCheckout(openPackCheckout);
    sandbox.payCheckout(sessionId, { settleLater: true });
    expect(await read()).toMatchObject({ packs: [], payments: [], hasPendingPayment: true });
    sandbox.settleCheckout(sessionId, outcome);
    expect(await read()).toMatchObject({ packs: { length: count }, hasPendingPayment: false });
  });

  test('a pack shows its refunds and its disputes', async () => {
    const { payments, sandbox, sessionId, read } = await atCheckout(openPackCheckout);
    sandbox.payCheckout(sessionId);
    sandbox.refund(sessionId, 100);
    sandbox.refund(sessionId, 50);
    const won = sandbox.openDispute(sessionId, 200);
    expect((await read()).packs[0].disputes).toEqual([{ id: won, amountCents: 200, status: 'open' }]);
    sandbox.closeDispute(won, 'won');
    const lost = sandbox.openDispute(sessionId);
    sandbox.closeDispute(lost, 'lost');
    const disputes = [
      { id: won, amountCents: 200, status: 'won' },
      { id: lost, amountCents: 349, status: 'lost' },
    ];
    expect((await read()).packs).toEqual([{ sessionId, credits: 100, amountCents: 499, refundedCents: 150, disputes }]);
    expect(await payments.findReceiptUrl(sessionId)).toContain('/receipt/');
  });

  test('a lost dispute can be won on appeal, and is found without its customer', async () => {
    const { payments, sandbox, sessionId, customerId, read } = await atCheckout(openPackCheckout);
    sandbox.payCheckout(sessionId);
    const [payment] = (await read()).payments;
    expect(await payments.listDisputes(payment.id)).toEqual([]);
    const id = sandbox.openDispute(sessionId, 200);
    sandbox.closeDispute(id, 'lost');
    await payments.deleteCustomer(customerId);
    expect(await payments.findDispute(id)).toEqual({ id, amountCents: 200, status: 'lost' });
    expect(await payments.listDisputes(payment.id)).toEqual([{ id, amountCents: 200, status: 'lost' }]);
    expect(await payments.listDisputes('ch_unknown')).toEqual([]);
    sandbox.closeDispute(id, 'won');
    expect(await payments.findDispute(id)).toMatchObject({ status: 'won' });
    expect(await payments.findDispute('du_unknown')).toBeNull();
  });

  test('the provider tells its own time', async () => {
    const { payments, read } = await atCheckout(openPackCheckout);
    expect(await payments.fetchTime()).toEqual((await read()).asOf);
  });

  test('lists are complete beyond one page', async () => {
    const { payments, sandbox, sessionId, customerId, read } = await atCheckout(openPackCheckout);
    const ids = [sessionId];
    while (ids.length < 101) ids.push((await openPackCheckout(payments, customerId)).sessionId);
    expect(await payments.listOpenCheckouts(customerId)).toEqual(ids.toReversed());
    for (const id of ids) sandbox.payCheckout(id);
    expect((await read()).packs.map((pack) => pack.sessionId)).toEqual(ids);
  });

  test('every change is announced by a webhook that names its customer', async () => {
    const { payments, sandbox, sessionId, customerId, read, ...driver } = await atCheckout(openPackCheckout);
    const subscription = async () => (await read()).subscriptions[0];
    const changes = [
      () => sandbox.payCheckout(sessionId),
      () => sandbox.refund(sessionId, 1),
      () => sandbox.openDispute(sessionId),
      async () => sandbox.closeDispute((await read()).packs[0].disputes[0].id, 'won'),
      () => driver.subscribe(customerId, 'pro-annual'),
      async () => payments.setNextCycle((await subscription()).id, MONTHLY),
      async () => payments.setNextCycle((await subscription()).id, ANNUAL),
      async () => driver.cancelInPortal((await subscription()).id),
      async () => payments.renew((await subscription()).id),
      async () => driver.moveTo(addDays((await subscription()).periodEnd, 1)),
      () => sandbox.deleteCustomer(customerId),
    ];
    for (const change of changes) {
      await change();
      const named = new Set();
      const report = await driver.deliverWebhooks(async (rawBody, signature) => {
        named.add((await payments.readWebhook(rawBody, signature))?.customerId);
      });
      expect([report.failed, ...named], String(change)).toEqual([0, customerId]);
    }
  });
}
