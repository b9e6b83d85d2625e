import { expect, test } from 'vitest';
import { addDays, addMonths, addMs, HOUR_MS, MINUTE_MS } from '#core/domain/calendar.ts';
import { ANNUAL, MONTHLY, givenPastDue, givenSubscribed, REFUSED, refusedAs, switchAtQuote } from './drivers.ts';

export function subscriptionsContract(open) {
  const subscribed = (pricingId?) => givenSubscribed(open, pricingId);
  const pastDue = () => givenPastDue(open);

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

  test('a failed renewal is past due until the new card is tried, which replacing it does not do', async () => {
    const { payments, id, first, read, invoices, replaceCard, customerId } = await pastDue();
    expect(await read()).toMatchObject({ status: 'past_due', paidThrough: first.periodEnd });
    expect(await invoices()).toEqual([
      ['open', 0],
      ['paid', 1000],
    ]);
    expect((await read()).openRenewal).toEqual({
      invoiceId: (await payments.listInvoices(customerId, 1))[0].id,
      amountCents: 1000,
      needsConfirmation: false,
      hasUntriedCard: false,
    });
    await replaceCard(customerId);
    expect(await read()).toMatchObject({ status: 'past_due', openRenewal: { hasUntriedCard: true } });
    await payments.payWithChosenCard(id);
    await payments.payWithChosenCard(id);
    expect(await read()).toMatchObject({
      status: 'active',
      openRenewal: null,
      paidThrough: addMonths(first.startedAt, 2),
    });
    expect(await invoices()).toHaveLength(2);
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
    await payments.payWithChosenCard(id);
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

  test('endNow ends a period that has started, and its draft is never charged', async () => {
    const { payments, id, first, read, moveTo, charged } = await subscribed();
    const endedAt = addMs(first.periodEnd, 17 * MINUTE_MS);
    await moveTo(endedAt);
    await payments.endNow(id);
    await payments.endNow(id);
    await moveTo(addDays(endedAt, 2));
    expect(await read()).toMatchObject({ status: 'ended', endedAt, nextCharge: null, paidPeriods: first.paidPeriods });
    expect(await charged()).toEqual([1000]);
  });

  test('endNow voids what is owed, and refunds nothing', async () => {
    const { payments, id, read, latestInvoice, refundedCents, customerId } = await pastDue();
    await payments.endNow(id);
    expect(await read()).toMatchObject({ status: 'ended', openRenewal: null });
    expect(await latestInvoice()).toMatchObject({ status: 'void', payUrl: null });
    expect(await refundedCents(customerId)).toEqual([0]);
  });

  test('a cancellation inside a period that is not yet charged says when it came, and stops no charge', async () => {
    const { id, first, read, moveTo, cancelInPortal, charged } = await subscribed();
    const cancelRequestedAt = addMs(first.periodEnd, 17 * MINUTE_MS);
    await moveTo(cancelRequestedAt);
    await cancelInPortal(id);
    expect(await read()).toMatchObject({ cancelRequestedAt, paidThrough: first.periodEnd });
    await moveTo(addMs(first.periodEnd, 2 * HOUR_MS));
    expect(await charged()).toEqual([1000, 1000]);
    await moveTo(addMs(first.periodEnd, 32 * 24 * HOUR_MS));
    expect(await read()).toMatchObject({ status: 'ended', cancelRequestedAt });
  });

  test('each paid period names its payment', async () => {
    const { id, first, customerId, billing, passRenewal } = await subscribed();
    await passRenewal();
    const { subscriptions, payments } = await billing();
    const payment = { customerId, amountCents: 1000, currency: 'usd', subscriptionId: id, packSessionId: null };
    expect(payments).toMatchObject([payment, payment]);
    expect(subscriptions[0]).toMatchObject({ hold: null, oddities: [], endedAt: null });
    expect(subscriptions[0].paidPeriods).toEqual([
      { start: first.startedAt, end: first.periodEnd, cycle: 'monthly', paymentId: payments[0].id },
      { start: first.periodEnd, end: addMonths(first.startedAt, 2), cycle: 'monthly', paymentId: payments[1].id },
    ]);
  });

  test('refundUpTo refunds only what is missing', async () => {
    const { payments, first, refundedCents, customerId } = await subscribed();
    for (const [total, refunded, outcome] of [
      [300, 300, 'refunded'],
      [300, 300, 'refunded-before'],
      [100, 300, 'refunded-before'],
      [1000, 1000, 'refunded'],
      [1000, 1000, 'refunded-before'],
    ]) {
      expect(await payments.refundUpTo(first.paidPeriods[0].paymentId, total)).toBe(outcome);
      expect(await refundedCents(customerId)).toEqual([refunded]);
    }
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
    expect(await payments.quoteAnnual(id, halfway, ANNUAL)).toBe(9500);
    await moveTo(addDays(halfway, 1));
    await expect(payments.switchToAnnual(id, halfway, ANNUAL, 9499)).rejects.toMatchObject(REFUSED);
    await payments.switchToAnnual(id, halfway, ANNUAL, 9500);
    await payments.switchToAnnual(id, halfway, ANNUAL, 9500);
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
    await expect(switchAtQuote(payments, id, now())).rejects.toMatchObject({ code: 'permission-denied' });
    expect(await read()).toEqual(first);
  });

  test('there is no switch on a stale quote, while cancelling, or for an unpaid period', async () => {
    const { payments, id, first, now, moveTo } = await subscribed();
    await expect(payments.switchToAnnual(id, addDays(first.periodStart, -1), ANNUAL)).rejects.toMatchObject(
      refusedAs('out of date'),
    );
    await expect(payments.setNextCycle(id, ANNUAL)).rejects.toMatchObject(REFUSED);
    await payments.cancelAtPeriodEnd(id);
    await expect(payments.quoteAnnual(id, now(), ANNUAL)).rejects.toMatchObject(REFUSED);
    await payments.renew(id);
    await moveTo(addMs(first.periodEnd, MINUTE_MS));
    await expect(payments.switchToAnnual(id, now(), ANNUAL)).rejects.toMatchObject(refusedAs('has been paid for'));
  });

  test('monthly takes over when the paid year ends, and can become annual again', async () => {
    const { payments, id, first, read, now, passRenewal, invoices } = await subscribed('pro-annual');
    await payments.setNextCycle(id, MONTHLY);
    await payments.setNextCycle(id, MONTHLY);
    expect(await read()).toEqual({
      ...first,
      nextCycle: 'monthly',
      nextAmountCents: 1000,
      nextCharge: { amountCents: 1000, taxAdded: false },
    });
    await passRenewal();
    const end = addMonths(first.periodEnd, 1);
    expect(await read()).toMatchObject({ cycle: 'monthly', nextCycle: null, amountCents: 1000, paidThrough: end });
    expect(await invoices()).toEqual([
      ['paid', 1000],
      ['paid', 10_000],
    ]);
    await switchAtQuote(payments, id, now());
    expect((await read()).cycle).toBe('annual');
  });

  test('a scheduled switch is called off by asking for annual, or by cancelling', async () => {
    const { payments, id, first, read } = await subscribed('pro-annual');
    await payments.setNextCycle(id, MONTHLY);
    await payments.setNextCycle(id, ANNUAL);
    expect(await read()).toEqual(first);
    await payments.setNextCycle(id, MONTHLY);
    await payments.cancelAtPeriodEnd(id);
    expect(await read()).toEqual({
      ...first,
      cancelAt: first.periodEnd,
      cancelRequestedAt: expect.any(Date),
      nextCharge: null,
    });
    await expect(payments.setNextCycle(id, MONTHLY)).rejects.toMatchObject(REFUSED);
  });
}
