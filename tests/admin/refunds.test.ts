import { describe, expect, test } from 'vitest';
import { MINUTE_MS } from '#core/domain/calendar.ts';
import { refundOrders } from '#ports/collections.ts';
import { openProCheckout } from '#tests/contracts/payments/drivers.ts';
import {
  hear,
  keptCents,
  lastCharge,
  MAIL,
  mailText,
  reported,
  statusesAtProvider,
} from '#tests/server/money-steps.ts';
import { liveUntil, loseAnswer, outage, planOf, subjectsTo, subscribe } from '#tests/server/steps.ts';
import { sweepLater } from '#tests/support/world.ts';
import { expectCleanAudit, givenTicket } from './ticket-steps.ts';

const REFUND_MAIL = 'Your refund of $10.00 from Cold Open';

const refundMails = (world, user) => subjectsTo(world, user).filter((subject) => subject.startsWith('Your refund'));

describe('refunding a payment', () => {
  test('gives the money back once, tells the writer once and ends nothing, however many ask', async () => {
    const { world, user, act } = await givenTicket();
    const refund = () => act('refundPayment', { paymentId: lastCharge(world).id });

    const answers = [...(await Promise.all([refund(), refund()])), await refund()];
    await hear(world);
    await sweepLater(world);

    expect(answers.map(({ refundedCents }) => refundedCents).toSorted()).toEqual([0, 0, 1000]);
    expect(answers[2].message).toBe('This payment was already refunded.');
    expect(lastCharge(world).refunds).toHaveLength(1);
    expect(subjectsTo(world, user)).toEqual([MAIL.welcome, REFUND_MAIL]);
    expect(mailText(world, user, REFUND_MAIL)).toContain('your payment of $10.00 from January 15, 2027');
    expect(await planOf(user)).toMatchObject({ planId: 'pro', cancelAtPeriodEnd: false });
    await expectCleanAudit(world);
  });

  test('gives what is left after a refund in the dashboard', async () => {
    const { world, user, act } = await givenTicket();
    const paymentId = lastCharge(world).id;
    world.sandbox.refund(paymentId, 300);

    expect(await act('previewRefund', { paymentId })).toMatchObject({ refundCents: 700, pack: null });
    expect(await act('refundPayment', { paymentId })).toMatchObject({ message: 'Refunded $7.00.' });
    await hear(world);
    expect(mailText(world, user, 'Your refund of $7.00 from Cold Open')).toContain('$7.00 of your payment of $10.00');
    expect(refundMails(world, user)).toContain('Your refund of $3.00 from Cold Open');
  });

  test('refuses another writer’s payment', async () => {
    const { world, act } = await givenTicket();
    await subscribe(world, world.newUser());
    const paymentId = lastCharge(world).id;

    await expect(act('previewRefund', { paymentId })).rejects.toThrow('no such payment');
    await expect(act('refundPayment', { paymentId, endPro: true })).rejects.toThrow('no such payment');
    expect(keptCents(world)).toEqual([1000, 1000]);
  });

  test.each([
    ['is disputed', (sandbox, id) => sandbox.openDispute(id), 'This payment is disputed'],
    ['Stripe will not refund', (sandbox, id) => sandbox.refuseRefunds(id), 'Stripe refused this refund'],
  ])('says so, and leaves Pro alone, if it is one that %s', async (_, spoil, message) => {
    const { world, user, act } = await givenTicket();
    const paymentId = lastCharge(world).id;
    spoil(world.sandbox, paymentId);

    await expect(act('refundPayment', { paymentId, endPro: true })).rejects.toThrow(message);
    await sweepLater(world);

    expect(keptCents(world)).toEqual([1000]);
    expect(await planOf(user)).toMatchObject({ planId: 'pro' });
    expect(refundMails(world, user)).toEqual([]);
    expect(await world.store.get(refundOrders, paymentId)).toBeNull();
    await expectCleanAudit(world);
  });

  test('gives a part once, and no more than there is', async () => {
    const { world, user, act } = await givenTicket();
    const refund = (upToCents) => act('refundPayment', { paymentId: lastCharge(world).id, upToCents });

    expect(await refund(250)).toMatchObject({ refundedCents: 250, message: 'Refunded $2.50.' });
    expect(await refund(250)).toMatchObject({ refundedCents: 0 });
    expect(await refund(400)).toMatchObject({ refundedCents: 150 });
    await expect(refund(1001)).rejects.toThrow('Only $6.00 of this payment is left');
    await hear(world);

    expect(keptCents(world)).toEqual([600]);
    expect(refundMails(world, user)).toHaveLength(2);
    await expectCleanAudit(world);
  });

  test('is reported and mailed if the bank sends it back, and can then be made anew', async () => {
    const { world, user, act } = await givenTicket();
    const refund = () => act('refundPayment', { paymentId: lastCharge(world).id });
    await refund();
    expect(await reported(world, user)).toEqual([]);

    world.sandbox.failRefund(lastCharge(world).refunds[0].id);
    await hear(world);
    await sweepLater(world);
    expect(await reported(world, user)).toEqual(['refund-refused']);
    expect(keptCents(world)).toEqual([1000]);

    expect(await refund()).toMatchObject({ message: 'Refunded $10.00.' });
    await hear(world);
    expect(await reported(world, user)).toEqual([]);
    expect(refundMails(world, user).toSorted()).toEqual([REFUND_MAIL, REFUND_MAIL, `${REFUND_MAIL} has failed`]);
  });

  test('is still owed if it comes back after another part was refunded', async () => {
    const { world, user } = await givenTicket();
    for (const cents of [300, 700]) world.sandbox.refund(lastCharge(world).id, cents);
    await hear(world);
    world.clock.advance(MINUTE_MS);
    world.sandbox.failRefund(lastCharge(world).refunds[0].id);
    await hear(world);
    expect(await reported(world, user)).toEqual(['refund-refused']);
    expect(mailText(world, user, 'Your refund of $3.00 from Cold Open has failed')).toContain('is still yours');
  });

  test('is not made anew by the sweep if the bank sends it back before it is finished', async () => {
    const { world, user, ports, act } = await givenTicket();
    ports.once('payments.endNow', outage);
    await expect(act('refundPayment', { paymentId: lastCharge(world).id, endPro: true })).rejects.toThrow('cut short');
    world.sandbox.failRefund(lastCharge(world).refunds[0].id);
    await sweepLater(world);

    expect(keptCents(world)).toEqual([1000]);
    expect(await reported(world, user)).toEqual(['refund-refused']);
  });

  test.each([
    ['completeRefund', REFUND_MAIL],
    ['failRefund', `${REFUND_MAIL} has failed`],
  ])('is called pending until Stripe has sent it: %s', async (outcome, subject) => {
    const { world, user, act } = await givenTicket();
    const paymentId = lastCharge(world).id;
    world.sandbox.delayRefunds(paymentId);

    expect((await act('refundPayment', { paymentId })).message).toContain('is pending');
    expect((await act('refundPayment', { paymentId })).message).toContain('Stripe has not sent it yet');
    await hear(world);
    expect(refundMails(world, user)).toEqual([`${REFUND_MAIL} is pending`]);

    world.sandbox[outcome](lastCharge(world).refunds[0].id);
    await hear(world);
    expect(refundMails(world, user)).toEqual([`${REFUND_MAIL} is pending`, subject]);
  });

  test('waits for billing’s own refund of a second subscription, so that one payment is kept', async () => {
    const { world, user, customerId, act } = await givenTicket();
    const paymentId = lastCharge(world).id;
    world.clock.advance(MINUTE_MS);
    world.sandbox.payCheckout((await openProCheckout(world.ports.payments, customerId)).sessionId);

    await expect(act('refundPayment', { paymentId })).rejects.toThrow('Resync, then look');
    await expect(act('previewRefund', { paymentId })).rejects.toThrow('Resync, then look');
    await act('resyncWriter');

    await hear(world);

    expect(keptCents(world)).toEqual([1000, 0]);
    expect(mailText(world, user, REFUND_MAIL)).toContain('time that you had paid for already');
    expect(await act('previewRefund', { paymentId })).toMatchObject({ refundCents: 1000 });
    await expectCleanAudit(world);
  });

  test('is reported if Stripe refuses it when the sweep takes it up', async () => {
    const { world, user, ports, act } = await givenTicket();
    ports.once('payments.refundUpTo', outage);
    await expect(act('refundPayment', { paymentId: lastCharge(world).id })).rejects.toThrow('cut short');
    world.sandbox.refuseRefunds(lastCharge(world).id);
    await sweepLater(world);

    expect(await reported(world, user)).toEqual(['refund-refused']);
    expect(refundMails(world, user)).toEqual([]);
  });
});

describe('refunding and ending Pro', () => {
  async function expectRefundedAndEnded({ world, user, customerId }) {
    await world.server.deliverMail();
    expect(keptCents(world)).toEqual([0]);
    expect(await statusesAtProvider(world, customerId)).toEqual(['ended']);
    expect(await planOf(user)).toMatchObject({ planId: 'free' });
    expect(subjectsTo(world, user).toSorted()).toEqual([MAIL.welcome, MAIL.ended, REFUND_MAIL].toSorted());
    expect(await world.store.page(refundOrders, { limit: 1 })).toEqual([]);
    await expectCleanAudit(world);
  }

  test('is one step', async () => {
    const given = await givenTicket();
    const paymentId = lastCharge(given.world).id;

    expect((await given.act('previewRefund', { paymentId })).subscription).toEqual({
      paidThrough: new Date('2027-02-15T12:00:00Z'),
      renews: true,
    });
    expect(await given.act('refundPayment', { paymentId, endPro: true })).toMatchObject({
      message: 'Refunded $10.00. Its subscription has ended.',
    });
    await expectRefundedAndEnded(given);
  });

  test('ends a subscription that is on hold', async () => {
    const { world, user, customerId, subscriptionId, act } = await givenTicket();
    const paymentId = lastCharge(world).id;
    world.sandbox.pauseCollection(subscriptionId, true);
    await liveUntil(world, '2027-03-01');
    expect(await planOf(user)).toMatchObject({ planId: 'free', onHold: { subscriptionId } });

    await act('refundPayment', { paymentId, endPro: true });

    expect(keptCents(world)).toEqual([0]);
    expect(await statusesAtProvider(world, customerId)).toEqual(['ended']);
    expect((await planOf(user)).onHold).toBeNull();
  });

  describe.each([
    ['payments.refundUpTo', 'fails', outage],
    ['payments.refundUpTo', 'loses its answer', loseAnswer],
    ['payments.endNow', 'fails', outage],
    ['payments.endNow', 'loses its answer', loseAnswer],
  ])('when %s %s', (call, _, fault) => {
    test.each(['a repeat', 'the sweep'])('is finished by %s', async (finisher) => {
      const given = await givenTicket();
      const refund = () => given.act('refundPayment', { paymentId: lastCharge(given.world).id, endPro: true });
      given.ports.once(call, fault);

      await expect(refund()).rejects.toThrow('The sweep will finish it');
      await (finisher === 'a repeat' ? refund() : sweepLater(given.world));

      await expectRefundedAndEnded(given);
    });
  });

  test('is finished even if the writer deletes the account meanwhile, and leaves nothing of them', async () => {
    const { world, user, ports, act } = await givenTicket();
    ports.once('payments.refundUpTo', outage);
    await expect(act('refundPayment', { paymentId: lastCharge(world).id, endPro: true })).rejects.toThrow('cut short');
    await user.call('deleteUserAccount', { confirm: true });
    await sweepLater(world);

    expect(keptCents(world)).toEqual([0]);
    expect(Object.keys(world.store.dump()).filter((path) => /^(mail|refund_orders)\//.test(path))).toEqual([]);
  });
});
