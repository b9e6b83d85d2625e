import { expect, test } from 'vitest';
import { addDays, addMonths } from '#core/domain/calendar.ts';
import { ANNUAL, givenPastDue, givenSubscribed } from './drivers.ts';

/** What the port reports after the operator or the bank has acted. */
export function dashboardContract(open) {
  const subscribed = (pricingId?) => givenSubscribed(open, pricingId);

  test.for([
    ['void', 'written-off'],
    ['mark_uncollectible', 'written-off'],
    ['keep_as_draft', 'unknown'],
  ])('a pause (%s) stays active and unpaid, until the renewal after it', async ([behavior, holdAfterwards]) => {
    const { sandbox, id, first, read, passRenewal, charged } = await subscribed();
    sandbox.pauseCollection(id, true, behavior);
    await passRenewal();
    expect(await read()).toMatchObject({ status: 'active', hold: 'paused', paidThrough: first.periodEnd });
    sandbox.pauseCollection(id, false);
    expect(await read()).toMatchObject({ hold: holdAfterwards, openRenewal: null });
    await passRenewal();
    expect(await read()).toMatchObject({ hold: null, paidThrough: addMonths(first.startedAt, 3) });
    expect(await charged()).toEqual([1000, 1000]);
  });

  test('a restarted cycle is a new paid month', async () => {
    const { sandbox, id, first, read, now, moveTo, charged } = await subscribed();
    await moveTo(addDays(now(), 10));
    sandbox.restartCycle(id);
    const month = { start: now(), end: addMonths(now(), 1) };
    expect(await read()).toMatchObject({
      startedAt: first.startedAt,
      periodStart: month.start,
      paidThrough: month.end,
    });
    expect((await read()).paidPeriods).toMatchObject([{ start: first.startedAt }, month]);
    expect(await charged()).toEqual([1000, 1000]);
  });

  test.for([
    ['applyCoupon', 50, 500, { amountCents: 1000, oddities: [] }],
    ['changeQuantity', 2, 2000, { amountCents: 1000, oddities: ['quantity'] }],
    ['changePrice', { amountCents: 800, cycle: 'monthly' }, 800, { amountCents: 800, oddities: [] }],
  ])('after %s(%j) the next charge is %i', async ([control, value, amountCents, fields]) => {
    const { sandbox, id, read, passRenewal, charged } = await subscribed();
    sandbox[control](id, value);
    expect(await read()).toMatchObject({ ...fields, nextCharge: { amountCents } });
    await passRenewal();
    expect(await charged()).toEqual([1000, amountCents]);
  });

  test('a year that the operator turns into months leaves a balance, which pays them', async () => {
    const { sandbox, id, now, billing, charged } = await subscribed('pro-annual');
    sandbox.changePrice(id, { amountCents: 1000, cycle: 'monthly' });
    const subscriptions = [{ cycle: 'monthly', paidThrough: addMonths(now(), 1) }];
    expect(await billing()).toMatchObject({ creditBalanceCents: 9000, subscriptions });
    expect(await charged()).toEqual([10_000]);
  });

  test('a trial counts as paid for, and billing starts again at its end', async () => {
    const { sandbox, id, read, now, passRenewal, charged } = await subscribed();
    const until = addDays(now(), 45);
    sandbox.grantTrial(id, until);
    expect(await read()).toMatchObject({ status: 'active', hold: 'trial', periodEnd: until, paidThrough: until });
    expect((await read()).paidPeriods.at(-1)).toMatchObject({ end: until, paymentId: null });
    await passRenewal();
    expect(await read()).toMatchObject({ hold: null, paidThrough: addMonths(until, 1) });
    expect(await charged()).toEqual([1000, 1000]);
  });

  test('an invoice that is sent charges no card, and is no failed renewal even when overdue', async () => {
    const { sandbox, id, first, read, now, moveTo, passRenewal, latestInvoice, charged } =
      await subscribed('pro-annual');
    sandbox.sendInvoices(id);
    await passRenewal();
    const unpaid = { hold: 'invoices', openRenewal: null, paidThrough: first.periodEnd };
    expect(await read()).toMatchObject({ status: 'active', ...unpaid });
    await moveTo(addDays(now(), 31));
    expect(await read()).toMatchObject({ status: 'past_due', ...unpaid });
    sandbox.payInvoice((await latestInvoice()).id);
    expect(await read()).toMatchObject({ status: 'active', paidThrough: addMonths(first.startedAt, 24) });
    expect(await charged()).toEqual([10_000, 10_000]);
  });

  test.for([
    ['paid', null, 2],
    ['void', 'written-off', 1],
    ['uncollectible', 'written-off', 1],
  ])('a failed renewal that is marked %s looks active, and is not retried', async ([status, hold, paidMonths]) => {
    const { sandbox, first, read, now, moveTo, latestInvoice, charged } = await givenPastDue(open);
    sandbox.markInvoice((await latestInvoice()).id, status);
    await moveTo(addDays(now(), 20));
    const paidThrough = addMonths(first.startedAt, paidMonths);
    expect(await read()).toMatchObject({ status: 'active', hold, openRenewal: null, paidThrough });
    expect(await charged()).toEqual([1000]);
  });

  test('a balance comes off the next invoices and the quote', async () => {
    const { payments, sandbox, id, customerId, now, billing, read, passRenewal, charged } = await subscribed();
    sandbox.addBalance(customerId, 1300);
    expect((await billing()).creditBalanceCents).toBe(1300);
    expect(await payments.quoteAnnual(id, now(), ANNUAL)).toBe(7700);
    await passRenewal();
    expect((await read()).paidPeriods[1].paymentId).toBeNull();
    await passRenewal();
    expect(await charged()).toEqual([1000, 700]);
    expect((await read()).paidPeriods.map(({ balanceCents }) => balanceCents)).toEqual([undefined, 1000, 300]);
    expect((await billing()).creditBalanceCents).toBe(0);
  });

  test('a balance is restored up to a total, however often that is asked, and not for a deleted customer', async () => {
    const { payments, id, customerId, billing } = await subscribed();
    await payments.endNow(id);
    await Promise.all([payments.restoreBalanceUpTo(id, 300), payments.restoreBalanceUpTo(id, 300)]);
    await payments.restoreBalanceUpTo(id, 200);
    expect((await billing()).creditBalanceCents).toBe(300);
    await payments.restoreBalanceUpTo(id, 500);
    expect((await billing()).creditBalanceCents).toBe(500);
    await payments.deleteCustomer(customerId);
    await payments.restoreBalanceUpTo(id, 900);
    expect((await billing()).creditBalanceCents).toBe(0);
  });

  test('a credit note refunds or adds to the balance, and the period stays paid', async () => {
    const { sandbox, first, billing, latestInvoice } = await subscribed();
    const { id } = await latestInvoice();
    sandbox.creditNote(id, 300, 'refund');
    sandbox.creditNote(id, 200, 'balance');
    expect(() => sandbox.creditNote(id, 501, 'balance')).toThrow('Only 500 cents');
    expect(await billing()).toMatchObject({
      creditBalanceCents: 200,
      payments: [{ refundedCents: 300 }],
      subscriptions: [first],
    });
  });

  test('a subscription made in the dashboard has no checkout, and one ended there keeps its paid periods', async () => {
    const { sandbox, id, first, customerId, now, billing } = await subscribed();
    const made = sandbox.createSubscription(customerId, 'pro-annual');
    sandbox.endInDashboard(id);
    expect((await billing()).subscriptions).toMatchObject([
      { status: 'ended', endedAt: now(), paidPeriods: first.paidPeriods },
      { id: made, status: 'active', cycle: 'annual', checkout: null, paidThrough: addMonths(now(), 12) },
    ]);
  });

  test('a payment made by hand is for no subscription and no pack', async () => {
    const { sandbox, customerId, billing } = await subscribed();
    const id = sandbox.chargeOnce(customerId, 2500);
    const { payments, packs } = await billing();
    expect(payments[1]).toMatchObject({ id, amountCents: 2500, subscriptionId: null, packSessionId: null });
    expect(packs).toEqual([]);
  });

  test('a lost dispute shows on its payment, ends nothing, and cannot be refunded as well', async () => {
    const { payments, sandbox, first, billing } = await subscribed();
    const { paymentId } = first.paidPeriods[0];
    const id = sandbox.openDispute(paymentId);
    sandbox.closeDispute(id, 'lost');
    expect(await payments.refundUpTo(paymentId, 1000)).toBe('refused');
    const disputes = [{ id, amountCents: 1000, status: 'lost' }];
    expect(await billing()).toMatchObject({ subscriptions: [first], payments: [{ refundedCents: 0, disputes }] });
  });

  test('a refused refund is no error, and does not stop the ending', async () => {
    const { payments, sandbox, id, first, customerId, billing } = await subscribed();
    const { paymentId } = first.paidPeriods[0];
    sandbox.refuseRefunds(paymentId);
    expect(await payments.refundUpTo(paymentId, 1)).toBe('refused');
    await payments.refundSince(customerId, addDays(first.startedAt, -1));
    await payments.refundAndEnd(id);
    expect(await billing()).toMatchObject({ subscriptions: [{ status: 'ended' }], payments: [{ refundedCents: 0 }] });
  });

  test('a refund that fails no longer counts', async () => {
    const { sandbox, first, billing } = await subscribed();
    const { paymentId } = first.paidPeriods[0];
    sandbox.refund(paymentId, 100);
    sandbox.failRefund(sandbox.refund(paymentId, 400));
    expect((await billing()).payments).toMatchObject([{ refundedCents: 100 }]);
  });

  test('no share is refunded after a refund of that payment has failed', async () => {
    const { payments, sandbox, first } = await givenSubscribed(open);
    const [{ paymentId }] = first.paidPeriods;
    sandbox.failRefund(sandbox.refund(paymentId, 400));
    expect(await payments.refundUpTo(paymentId, 400)).toBe('refused');
    expect(await payments.refundUpTo(paymentId, 400, { knownFailures: 0 })).toBe('refused');
  });

  test('a request that knows of the failure is a new refund of the same amount', async () => {
    const { payments, sandbox, first, billing, now, passRenewal } = await subscribed();
    const { paymentId } = first.paidPeriods[0];
    const refunds = async () => (await billing()).payments.find(({ id }) => id === paymentId).refunds;
    await payments.refundUpTo(paymentId, 400, { knownFailures: 0 });
    await passRenewal();
    sandbox.failRefund((await refunds())[0].id);

    expect(await payments.refundUpTo(paymentId, 400, { knownFailures: 1 })).toBe('refunded');
    expect(await refunds()).toMatchObject([
      { amountCents: 400, status: 'failed', failedAt: now() },
      { amountCents: 400, status: 'succeeded' },
    ]);
  });

  test('a pending refund counts as refunded, shows as pending on its invoice, and is not made again', async () => {
    const { payments, sandbox, first, customerId, billing } = await subscribed();
    const { paymentId } = first.paidPeriods[0];
    sandbox.delayRefunds(paymentId);
    expect(await payments.refundUpTo(paymentId, 400)).toBe('pending');
    expect(await payments.refundUpTo(paymentId, 400)).toBe('refunded-before');
    const [payment] = (await billing()).payments;
    expect(payment).toMatchObject({ refundedCents: 400, refunds: [{ status: 'pending' }] });
    expect(await payments.listInvoices(customerId, 1)).toMatchObject([{ amountRefunded: 0, amountRefundPending: 400 }]);

    sandbox.completeRefund(payment.refunds[0].id);
    const invoices = await payments.listInvoices(customerId, 1);
    expect(invoices).toMatchObject([{ status: 'paid', amountRefunded: 400, amountRefundPending: 0 }]);
    expect((await billing()).payments[0].refunds).toMatchObject([{ status: 'succeeded' }]);
  });

  test('a payment lists all its refunds, oldest first', async () => {
    const { sandbox, first, billing } = await subscribed();
    const amounts = Array.from({ length: 12 }, (_, index) => index + 1);
    for (const cents of amounts) sandbox.refund(first.paidPeriods[0].paymentId, cents);
    expect((await billing()).payments[0].refunds.map(({ amountCents }) => amountCents)).toEqual(amounts);
  });

  test.for([
    ['pauseCollection', true],
    ['changeQuantity', 2],
  ])('a switch does not undo the operator’s %s', async ([control, value]) => {
    const { payments, sandbox, first, now } = await givenSubscribed(open);
    sandbox[control](first.id, value);
    await expect(payments.switchToAnnual(first.id, now(), ANNUAL)).rejects.toThrow('ask support');
  });
}
