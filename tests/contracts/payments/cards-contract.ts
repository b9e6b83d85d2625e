import { expect, test } from 'vitest';
import { TEST_CARDS } from '#adapters/memory/payments/cards.ts';
import { addMonths, addMs, HOUR_MS } from '#core/domain/calendar.ts';
import {
  ANNUAL,
  MONTHLY,
  givenCustomer,
  givenPastDue,
  givenSubscribed,
  openProCheckout,
  SITE,
  switchAtQuote,
} from './drivers.ts';

const SECURE = TEST_CARDS.needsConfirmation;

export function cardsContract(open) {
  async function waitingSwitch() {
    const subscriber = await givenSubscribed(open);
    subscriber.sandbox.requireConfirmation(subscriber.customerId);
    const result = await switchAtQuote(subscriber.payments, subscriber.id, subscriber.now());
    return { ...subscriber, result, invoice: await subscriber.latestInvoice() };
  }

  test('the card is the one that the next renewal is charged to, or else the customer’s own', async () => {
    const { payments, sandbox, customerId, subscribe, read } = await givenCustomer(open);
    expect(await payments.findCard(customerId)).toBeNull();
    await subscribe(customerId);
    const card = { brand: 'visa', last4: '4242', expiryMonth: 12, expiryYear: 2034 };
    expect(await payments.findCard(customerId)).toEqual(card);
    sandbox.updateCard(customerId, SECURE);
    expect(await payments.findCard(customerId)).toEqual(card);
    await payments.endNow((await read()).id);
    expect(await payments.findCard(customerId)).toEqual({ ...card, last4: '3184' });
  });

  test('a card given in a portal that we opened is the one charged', async () => {
    const { payments, sandbox, customerId, read, passRenewal } = await givenSubscribed(open);
    await payments.openPortal(customerId, SITE);
    sandbox.updateCard(customerId, SECURE);
    expect((await payments.findCard(customerId)).last4).toBe('3184');
    await passRenewal();
    expect((await read()).openRenewal.needsConfirmation).toBe(true);
  });

  test('a checkout waits for 3D Secure, and sells nothing if it fails', async () => {
    const { payments, sandbox, customerId, charged } = await givenCustomer(open);
    const { sessionId } = await openProCheckout(payments, customerId);
    expect(sandbox.payCheckout(sessionId, { cardNumber: SECURE })).toBe('needs-confirmation');
    expect(sandbox.payCheckout(sessionId, { cardNumber: SECURE, confirm: false })).toBe('authentication-failed');
    expect(await charged()).toEqual([]);
    expect(sandbox.payCheckout(sessionId, { cardNumber: SECURE, confirm: true })).toBe('paid');
    expect(await charged()).toEqual([1000]);
  });

  test('a renewal that needs 3D Secure is past due until it is confirmed on its page', async () => {
    const { sandbox, customerId, first, read, passRenewal, latestInvoice } = await givenSubscribed(open);
    sandbox.requireConfirmation(customerId);
    await passRenewal();
    const invoice = await latestInvoice();
    expect(invoice).toMatchObject({ status: 'open', amountDue: 1000, payUrl: expect.stringContaining(invoice.id) });
    const openRenewal = { invoiceId: invoice.id, needsConfirmation: true, hasUntriedCard: false };
    expect(await read()).toMatchObject({ status: 'past_due', openRenewal });
    expect(sandbox.payInvoice(invoice.id, { confirm: true })).toBe('paid');
    expect(await read()).toMatchObject({ status: 'active', paidThrough: addMonths(first.startedAt, 2) });
    expect(await latestInvoice()).toMatchObject({ status: 'paid', payUrl: null });
  });

  test('a new card that is declined too is no error, and is no longer untried', async () => {
    const { payments, id, customerId, read, replaceCard, declineCard } = await givenPastDue(open);
    replaceCard(customerId);
    declineCard(customerId);
    await payments.payWithChosenCard(id);
    expect(await read()).toMatchObject({ status: 'past_due', openRenewal: { hasUntriedCard: false } });
  });

  test.for([false, true])(
    'a new card that has paid pays later renewals too (set on the subscription: %s)',
    async (forSubscriptions) => {
      const { payments, sandbox, id, customerId, read, passRenewal, charged } = await givenPastDue(open);
      sandbox.updateCard(customerId, TEST_CARDS.pays, { forSubscriptions });
      expect((await read()).openRenewal.hasUntriedCard).toBe(true);
      await payments.payWithChosenCard(id);
      await passRenewal();
      expect(await charged()).toEqual([1000, 1000, 1000]);
    },
  );

  test('a card typed on the invoice’s page pays that invoice, and is untried when the next one fails', async () => {
    const { sandbox, read, passRenewal, latestInvoice } = await givenPastDue(open);
    const { id } = await latestInvoice();
    expect(sandbox.payInvoice(id, { cardNumber: TEST_CARDS.declined })).toBe('declined');
    expect(sandbox.payInvoice(id)).toBe('paid');
    expect(sandbox.payInvoice(id)).toBe('not-open');
    expect((await read()).status).toBe('active');
    await passRenewal();
    expect(await read()).toMatchObject({ status: 'past_due', openRenewal: { hasUntriedCard: true } });
  });

  test.for([false, true])(
    'a newer card is never charged once an older one is chosen again (the newer has paid: %s)',
    async (hasPaid) => {
      const { payments, sandbox, id, customerId, declineCard, read, passRenewal, charged } =
        await givenSubscribed(open);
      const openPortal = () => payments.openPortal(customerId, 'https://coldopen.example/profile');
      declineCard(customerId);
      await openPortal();
      sandbox.updateCard(customerId);
      if (hasPaid) await passRenewal().then(openPortal);
      sandbox.chooseCard(customerId, 0);
      await passRenewal();
      expect(await read()).toMatchObject({ status: 'past_due', openRenewal: { hasUntriedCard: false } });
      await payments.payWithChosenCard(id);
      expect(await charged()).toEqual(hasPaid ? [1000, 1000] : [1000]);
    },
  );

  test('a card that is replaced after a switch was scheduled is the one charged', async () => {
    const { payments, id, customerId, declineCard, replaceCard, passRenewal, charged } = await givenSubscribed(
      open,
      'pro-annual',
    );
    await payments.setNextCycle(id, MONTHLY);
    declineCard(customerId);
    replaceCard(customerId);
    await passRenewal();
    expect(await charged()).toEqual([10_000, 1000]);
  });

  test('the portal does not cancel while a switch is scheduled', async () => {
    const { payments, id, read, cancelInPortal } = await givenSubscribed(open, 'pro-annual');
    await payments.setNextCycle(id, MONTHLY);
    expect(() => cancelInPortal(id)).toThrow('scheduled change');
    expect(await read()).toMatchObject({ cancelAt: null, nextCycle: 'monthly' });
  });

  test('a switch that needs 3D Secure changes nothing until it is confirmed', async () => {
    const { sandbox, first, result, invoice, read, charged } = await waitingSwitch();
    expect(result).toEqual({ confirmUrl: invoice.payUrl });
    expect(await read()).toEqual(first);
    sandbox.payInvoice(invoice.id, { confirm: true });
    expect(await read()).toMatchObject({ cycle: 'annual', paidThrough: addMonths(first.startedAt, 12) });
    expect(await charged()).toEqual([1000, 9000]);
  });

  test('a switch that is not confirmed in 23 hours lapses', async () => {
    const { sandbox, first, invoice, read, now, moveTo } = await waitingSwitch();
    await moveTo(addMs(now(), 23 * HOUR_MS));
    expect(sandbox.payInvoice(invoice.id, { confirm: true })).toBe('not-open');
    expect(await read()).toEqual(first);
  });

  test('asking again for a switch that waits leaves one invoice to pay', async () => {
    const { payments, id, now, invoices, latestInvoice } = await waitingSwitch();
    const cents = await payments.quoteAnnual(id, now(), ANNUAL);
    await expect(payments.switchToAnnual(id, now(), ANNUAL, cents - 1)).rejects.toThrow('The price has changed');
    expect(await payments.switchToAnnual(id, now(), ANNUAL, cents)).toEqual({
      confirmUrl: (await latestInvoice()).payUrl,
    });
    expect((await invoices()).filter(([status]) => status === 'open')).toHaveLength(1);
  });

  test('a declined switch leaves nothing to pay', async () => {
    const { payments, id, customerId, now, declineCard, invoices } = await givenSubscribed(open);
    declineCard(customerId);
    await expect(switchAtQuote(payments, id, now())).rejects.toMatchObject({ code: 'permission-denied' });
    expect((await invoices()).filter(([status]) => status !== 'void')).toEqual([['paid', 1000]]);
  });
}
