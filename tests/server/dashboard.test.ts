// The rows of docs/operate/dashboard.md. Holds, disputes and duplicates have files of their own.
import { describe, expect, it } from 'vitest';
import { createWorld } from '#tests/support/world.ts';
import {
  editSubscriptions,
  givenDayTen,
  hear,
  keptCents,
  lastCharge,
  lastInvoiceId,
  MAIL,
  mailText,
  pro,
  reported,
  switchTo,
} from './money-steps.ts';
import { balances, buyPack, interceptor, liveDays, liveUntil, planOf, spend, subjectsTo } from './steps.ts';

describe('a restarted cycle', () => {
  it('gives 250 credits when it is paid, once, and refills from that day on', async () => {
    const { world, sandbox, user, subscriptionId } = await givenDayTen();
    await spend(user, 240);
    sandbox.restartCycle(subscriptionId);
    await hear(world);
    expect(await planOf(user)).toMatchObject(pro(250, { nextRefillAt: new Date('2027-02-25T12:00:00Z') }));
    await spend(user, 5);
    await liveUntil(world, '2027-02-24');
    expect((await user.call('syncUserBilling')).userSubscription).toMatchObject(pro(245));
    await liveUntil(world, '2027-02-26');
    expect(await planOf(user)).toMatchObject(pro(250));
  });

  it('gives nothing until it is paid', async () => {
    const { world, sandbox, user, customerId, subscriptionId } = await givenDayTen();
    sandbox.failNextRenewal(customerId);
    sandbox.restartCycle(subscriptionId);
    await hear(world);
    expect(await planOf(user)).toMatchObject(pro(240, { status: 'past_due' }));
    sandbox.updateCard(customerId);
    await hear(world);
    expect(await planOf(user)).toMatchObject(pro(250));
  });

  it('is not seen in a change of billing cycle, or in the renewals after it', async () => {
    const { world, sandbox, user, subscriptionId } = await givenDayTen('pro-annual');
    sandbox.changePrice(subscriptionId, { amountCents: 1000, cycle: 'monthly' });
    await hear(world);
    expect(await planOf(user)).toMatchObject(pro(240, { billingCycle: 'monthly' }));
    await liveUntil(world, '2027-02-20');
    await spend(user, 5);
    await liveUntil(world, '2027-02-27');
    expect(await planOf(user)).toMatchObject(pro(245));
  });

  it('is not seen in a proration', async () => {
    const { user, ports } = await givenDayTen();
    const start = new Date('2027-01-25T12:00:00Z');
    editSubscriptions(ports, ({ paidPeriods: [paid] }) => ({ paidPeriods: [paid, { ...paid, start }] }));
    expect((await user.call('syncUserBilling')).userSubscription).toMatchObject(pro(240));
  });
});

describe('what will be charged', () => {
  it('is $50 in the view and in every mail, with a lasting 50% coupon on Pro Annual', async () => {
    const { world, sandbox, user, subscriptionId } = await givenDayTen('pro-annual');
    sandbox.applyCoupon(subscriptionId, 50);
    await hear(world);
    expect(await planOf(user)).toMatchObject({ amount: 10_000, nextCharge: { amountCents: 5000, taxAdded: false } });
    await liveUntil(world, '2027-12-20');
    for (const subject of [MAIL.changed, MAIL.renewsSoon]) {
      expect(mailText(world, user, subject)).toContain('$50.00');
      expect(mailText(world, user, subject)).not.toContain('$100');
    }
    await liveUntil(world, '2028-01-16');
    expect(keptCents(world)).toEqual([10_000, 5000]);
  });

  it('is mailed again before a coupon runs out', async () => {
    const { world, sandbox, user, subscriptionId } = await givenDayTen();
    sandbox.applyCoupon(subscriptionId, 50, 'once');
    await hear(world);
    await liveUntil(world, '2027-02-16');
    expect(mailText(world, user, MAIL.changed)).toContain('March 15, 2027 (UTC), at $10.00 every month');
  });

  it('says "plus tax" where tax is added', async () => {
    const { world, user } = await givenDayTen('pro-annual', { tax: true });
    await switchTo(user, 'pro-monthly');
    await hear(world);
    expect(mailText(world, user, MAIL.welcome)).toContain('$100.00 plus tax every year');
    expect(mailText(world, user, MAIL.changed)).toContain('$10.00 plus tax every month');
  });

  it.each([
    ['price', (sandbox, id) => sandbox.changePrice(id, { amountCents: 2000 }), []],
    ['quantity', (sandbox, id) => sandbox.changeQuantity(id, 2), ['quantity']],
  ])('follows another %s, which brings no more credits', async (_, change, kinds) => {
    const { world, sandbox, user, subscriptionId } = await givenDayTen();
    change(sandbox, subscriptionId);
    await hear(world);
    expect(await planOf(user)).toMatchObject(pro(240, { nextCharge: { amountCents: 2000, taxAdded: false } }));
    expect(mailText(world, user, MAIL.changed)).toContain('$20.00 every month');
    expect(await reported(world, user)).toEqual(kinds);
  });

  it('is nothing for a pack with a 100% code, which gives its credits and a true mail', async () => {
    const { world, sandbox, user } = await givenDayTen();
    await sandbox.port.createPromotion({
      code: 'GIFT',
      validFor: ['packs'],
      percentOff: 100,
      duration: 'once',
      maxUses: null,
      endsAt: null,
    });
    const { url } = await user.call('createCreditPackCheckoutSession', { promoCode: 'GIFT' });
    sandbox.payCheckout(url.split('/').at(-1));
    await hear(world);
    expect(await balances(user)).toEqual({ plan: 240, bonus: 100 });
    expect(mailText(world, user, 'Your 100 add-on credits')).toContain('covered the whole price');
    expect(mailText(world, user, 'Your 100 add-on credits')).not.toMatch(/payment|receipt/);
  });
});

describe('Pro and its credits', () => {
  const oddity =
    (name) =>
    ({ ports }) =>
      editSubscriptions(ports, () => ({ oddities: [name] }));
  const creditNote =
    (to) =>
    ({ world, sandbox, customerId }) =>
      sandbox.creditNote(lastInvoiceId(world, customerId), 500, to);

  it.each([
    ['a refund', ({ world, sandbox }) => sandbox.refund(lastCharge(world).id), []],
    [
      'a refund that fails',
      ({ world, sandbox }) => sandbox.failRefund(sandbox.refund(lastCharge(world).id)),
      ['refund-refused'],
    ],
    ['a credit note that refunds', creditNote('refund'), []],
    ['a credit note to the balance', creditNote('balance'), ['balance']],
    ['a debt on the balance', ({ sandbox, customerId }) => sandbox.addBalance(customerId, -300), ['balance']],
    ['a one-off charge', ({ sandbox, customerId }) => sandbox.chargeOnce(customerId, 499), ['other-payment']],
    ['another product', oddity('other-product'), ['other-product']],
    ['another item', oddity('several-items'), ['several-items']],
    ['another interval', oddity('other-interval'), ['other-interval']],
    ['another schedule', oddity('other-schedule'), ['other-schedule']],
  ])('stay as they are after %s', async (_, act, kinds) => {
    const given = await givenDayTen();
    act(given);
    expect((await given.user.call('syncUserBilling')).userSubscription).toMatchObject(pro(240));
    expect(await reported(given.world, given.user)).toEqual(kinds);
  });

  it('start with a first subscription made in the dashboard, unless it is for another product', async () => {
    const ports = interceptor();
    const world = createWorld({ wrap: ports.wrap });
    const user = world.newUser();
    await user.call('createStripePortalSession', { returnUrl: `${world.ports.config.origins[0]}/` });
    const { stripeCustomerId } = await planOf(user);
    world.sandbox.updateCard(stripeCustomerId);
    world.sandbox.createSubscription(stripeCustomerId);
    const stop = oddity('other-product')({ ports });
    await hear(world);
    expect(await planOf(user)).toMatchObject({ planId: 'free', onHold: null });
    expect(await reported(world, user)).toEqual(['other-product']);
    stop();
    expect((await user.call('syncUserBilling')).userSubscription).toMatchObject(pro(250));
  });

  it.each([
    ['the subscription is cancelled now', ({ sandbox, subscriptionId }) => sandbox.endInDashboard(subscriptionId)],
    ['the customer is deleted', ({ sandbox, customerId }) => sandbox.deleteCustomer(customerId)],
  ])('end with a mail, but for add-on credits, when %s', async (_, act) => {
    const given = await givenDayTen();
    await buyPack(given.world, given.user);
    await liveDays(given.world, 1);
    act(given);
    await hear(given.world);
    expect(await balances(given.user)).toEqual({ plan: 15, bonus: 100 });
    expect(subjectsTo(given.world, given.user).at(-1)).toBe(MAIL.ended);
  });

  it('renew until a cancellation on a later date, and end on it', async () => {
    const { world, user, ports } = await givenDayTen();
    const cancellation = { cancelAt: new Date('2027-03-01T09:30:00Z'), cancelRequestedAt: world.clock.now() };
    editSubscriptions(ports, () => cancellation);
    expect((await user.call('syncUserBilling')).userSubscription).toMatchObject({ cancelAtPeriodEnd: false });
    await liveUntil(world, '2027-02-15T12:17:00Z');
    await liveUntil(world, '2027-02-16');
    expect(await planOf(user)).toMatchObject(pro(250, { cancelAtPeriodEnd: true }));
    expect(mailText(world, user, MAIL.cancelled)).toContain('March 1, 2027 at 9:30 AM UTC');
    await liveUntil(world, cancellation.cancelAt);
    expect(await planOf(user)).toMatchObject({ planId: 'free', onHold: null });
    expect(subjectsTo(world, user)).toEqual([MAIL.welcome, MAIL.cancelled, MAIL.receipt, MAIL.ended]);
  });
});

describe('a pack’s refund that fails', () => {
  it('is reported until it is made again, and removes the credits once', async () => {
    const { world, sandbox, user } = await givenDayTen();
    await buyPack(world, user);
    const packId = await buyPack(world, user);
    const refundId = sandbox.refund(packId);
    await hear(world);
    sandbox.failRefund(refundId);
    await hear(world);
    expect(await reported(world, user)).toEqual(['refund-refused', 'refund-failed']);
    sandbox.refund(packId);
    await hear(world);
    expect(await reported(world, user)).toEqual([]);
    expect(await balances(user)).toMatchObject({ bonus: 100 });
  });

  it('is logged when the account is deleted, and its report with it', async () => {
    const { world, sandbox, user } = await givenDayTen();
    sandbox.failRefund(sandbox.refund(await buyPack(world, user)));
    await user.call('deleteUserAccount', { confirm: true });
    expect(world.logged.filter(({ level }) => level === 'error')).toMatchObject([
      { message: 'A deleted account is owed a refund', details: { paymentId: lastCharge(world).id } },
    ]);
  });
});
