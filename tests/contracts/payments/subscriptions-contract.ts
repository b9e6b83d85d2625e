import { expect, test } from 'vitest';
import { addDays, addMonths, addMs, HOUR_MS, MINUTE_MS } from '#core/domain/calendar.ts';

const REFUSED = { code: 'invalid-argument' };

export function subscriptionsContract(open) {
  async function subscribed(pricingId = 'pro-monthly') {
    const driver = await open();
    const customerId = await driver.newCustomer();
    await driver.subscribe(customerId, pricingId);
    const read = async () => (await driver.payments.fetchBilling(customerId)).subscriptions[0];
    const invoices = async (limit = 20) =>
      (await driver.payments.listInvoices(customerId, limit)).map(({ status, amountPaid }) => [status, amountPaid]);
    const passRenewal = async () => driver.moveTo(addMs((await read()).periodEnd, 2 * HOUR_MS));
    const first = await read();
    return { ...driver, customerId, id: first.id, first, read, invoices, passRenewal };
  }

  async function pastDue() {
    const subscription = await subscribed();
    await subscription.declineCard(subscription.customerId);
    await subscription.passRenewal();
    return subscription;
  }

  test.for([
    ['pro-monthly', 'monthly', 1000, 1],
    ['pro-annual', 'annual', 10_000, 12],
  ])('%s is paid through its first period', async ([pricingId, cycle, amountCents, months]) => {
    const { first, invoices } = await subscribed(pricingId);
    const end = addMonths(first.startedAt, months);
    expect(first).toMatchObject({
      status: 'active',
      cycle,
      nextCycle: null,
      amountCents,
      currency: 'usd',
      cancelAt: null,
    });
    expect(first).toMatchObject({ periodStart: first.startedAt, periodEnd: end, paidThrough: end });
    expect(await invoices()).toEqual([['paid', amountCents]]);
  });

  test('a period starts before it is paid, and its draft invoice is not listed', async () => {
    const { first, read, moveTo, invoices } = await subscribed();
    const end = addMonths(first.startedAt, 2);
    await moveTo(addMs(first.periodEnd, MINUTE_MS));
    expect(await read()).toMatchObject({ status: 'active', periodEnd: end, paidThrough: first.periodEnd });
    expect(await invoices(1)).toEqual([['paid', 1000]]);
    await moveTo(addMs(first.periodEnd, 2 * HOUR_MS));
    expect(await read()).toMatchObject({ startedAt: first.startedAt, periodStart: first.periodEnd, paidThrough: end });
    expect(await invoices()).toHaveLength(2);
    expect(await invoices(1)).toHaveLength(1);
  });

  test('a failed renewal is past due until a new card pays it', async () => {
    const { first, read, invoices, replaceCard, customerId } = await pastDue();
    expect(await read()).toMatchObject({ status: 'past_due', paidThrough: first.periodEnd });
    expect(await invoices()).toEqual([
      ['open', 0],
      ['paid', 1000],
    ]);
    await replaceCard(customerId);
    expect(await read()).toMatchObject({ status: 'active', paidThrough: addMonths(first.startedAt, 2) });
  });

  test('endIfUnpaid voids the debt and ends the subscription, even one that is being cancelled', async () => {
    const { payments, id, first, read, invoices } = await pastDue();
    await payments.cancelAtPeriodEnd(id);
    await payments.endIfUnpaid(id, first.paidThrough);
    await payments.endIfUnpaid(id, first.paidThrough);
    expect(await read()).toMatchObject({ status: 'ended', cancelAt: null });
    expect(await invoices()).toEqual([
      ['void', 0],
      ['paid', 1000],
    ]);
  });

  test('endIfUnpaid spares a subscription that was paid meanwhile', async () => {
    const { payments, id, first, read, replaceCard, customerId } = await pastDue();
    await replaceCard(customerId);
    await payments.endIfUnpaid(id, first.paidThrough);
    expect((await read()).status).toBe('active');
  });

  test('a cancellation ends the subscription with its period, for good', async () => {
    const { payments, id, first, read, passRenewal, invoices } = await subscribed();
    await payments.cancelAtPeriodEnd(id);
    await payments.cancelAtPeriodEnd(id);
    expect(await read()).toMatchObject({ status: 'active', cancelAt: first.periodEnd });
    await passRenewal();
    expect((await read()).status).toBe('ended');
    expect(await invoices()).toHaveLength(1);
    await expect(payments.renew(id)).rejects.toMatchObject(REFUSED);
    await expect(payments.cancelAtPeriodEnd(id)).rejects.toMatchObject(REFUSED);
  });

  test.for(['here', 'in the portal'])('renewing undoes a cancellation made %s', async (where) => {
    const { payments, id, first, read, cancelInPortal } = await subscribed();
    await (where === 'here' ? payments.cancelAtPeriodEnd(id) : cancelInPortal(id));
    expect((await read()).cancelAt).toEqual(first.periodEnd);
    await payments.renew(id);
    await payments.renew(id);
    expect(await read()).toEqual(first);
  });

  test('refundAndEnd gives every payment back, once', async () => {
    const { payments, id, read, passRenewal, refundedCents, customerId } = await subscribed();
    await passRenewal();
    await payments.refundAndEnd(id);
    await payments.refundAndEnd(id);
    expect((await read()).status).toBe('ended');
    expect(await refundedCents(customerId)).toEqual([1000, 1000]);
  });

  test('refundSince gives back the later payments only, once, of a deleted customer too', async () => {
    const { payments, first, passRenewal, refundedCents, customerId } = await subscribed();
    await passRenewal();
    await payments.deleteCustomer(customerId);
    await payments.refundSince(customerId, first.startedAt);
    await payments.refundSince(customerId, first.startedAt);
    expect(await refundedCents(customerId)).toEqual([0, 1000]);
  });

  test('a switch to annual charges what was quoted, however much later, and once', async () => {
    const { payments, id, first, read, moveTo, invoices } = await subscribed();
    const halfway = new Date((first.periodStart.getTime() + first.periodEnd.getTime()) / 2);
    await moveTo(halfway);
    expect(await payments.quoteAnnual(id, halfway)).toBe(9500);
    await moveTo(addDays(halfway, 1));
    await payments.switchToAnnual(id, halfway);
    await payments.switchToAnnual(id, halfway);
    const annual = await read();
    const end = addMonths(annual.periodStart, 12);
    expect(annual).toMatchObject({ cycle: 'annual', startedAt: first.startedAt, periodEnd: end, paidThrough: end });
    expect(annual.periodStart.getTime()).toBeGreaterThanOrEqual(halfway.getTime());
    expect(await invoices()).toEqual([
      ['paid', 9500],
      ['paid', 1000],
    ]);
  });

  test('a declined switch changes nothing', async () => {
    const { payments, id, first, read, now, declineCard, customerId } = await subscribed();
    await declineCard(customerId);
    await expect(payments.switchToAnnual(id, now())).rejects.toMatchObject({ code: 'permission-denied' });
    expect(await read()).toEqual(first);
  });

  test('there is no switch on a stale quote, while cancelling, or for an unpaid period', async () => {
    const { payments, id, first, now, moveTo } = await subscribed();
    await expect(payments.switchToAnnual(id, addDays(first.periodStart, -1))).rejects.toMatchObject(REFUSED);
    await expect(payments.setNextCycle(id, 'annual')).rejects.toMatchObject(REFUSED);
    await payments.cancelAtPeriodEnd(id);
    await expect(payments.quoteAnnual(id, now())).rejects.toMatchObject(REFUSED);
    await payments.renew(id);
    await moveTo(addMs(first.periodEnd, MINUTE_MS));
    await expect(payments.switchToAnnual(id, now())).rejects.toMatchObject(REFUSED);
  });

  test('monthly takes over when the paid year ends, and can become annual again', async () => {
    const { payments, id, first, read, now, passRenewal, invoices } = await subscribed('pro-annual');
    await payments.setNextCycle(id, 'monthly');
    await payments.setNextCycle(id, 'monthly');
    expect(await read()).toEqual({ ...first, nextCycle: 'monthly' });
    await passRenewal();
    const end = addMonths(first.periodEnd, 1);
    expect(await read()).toMatchObject({ cycle: 'monthly', nextCycle: null, amountCents: 1000, paidThrough: end });
    expect(await invoices()).toEqual([
      ['paid', 1000],
      ['paid', 10_000],
    ]);
    await payments.switchToAnnual(id, now());
    expect((await read()).cycle).toBe('annual');
  });

  test('a scheduled switch is called off by asking for annual, or by cancelling', async () => {
    const { payments, id, first, read } = await subscribed('pro-annual');
    await payments.setNextCycle(id, 'monthly');
    await payments.setNextCycle(id, 'annual');
    expect(await read()).toEqual(first);
    await payments.setNextCycle(id, 'monthly');
    await payments.cancelAtPeriodEnd(id);
    expect(await read()).toEqual({ ...first, cancelAt: first.periodEnd });
    await expect(payments.setNextCycle(id, 'monthly')).rejects.toMatchObject(REFUSED);
  });
}
