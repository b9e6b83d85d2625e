import { describe, expect, it, onTestFinished } from 'vitest';
import { deployTerms } from '#tests/support/example-terms.ts';
import { createWorld, ORIGIN } from '#tests/support/world.ts';
import { hear, MAIL, mailText, switchTo } from './money-steps.ts';
import { buyPack, givenSubscriber, liveUntil, planOf, put, spend, storedPlan, subjectsTo } from './steps.ts';

const countOf = (world, user, subject) => subjectsTo(world, user).filter((each) => each === subject).length;

async function givenDiscount(duration, cycle = 'monthly', ...otherCycles) {
  const world = createWorld();
  const user = world.newUser();
  await world.ports.payments.createPromotion({
    code: 'HALF',
    percentOff: 50,
    duration,
    validFor: [cycle, ...otherCycles],
    maxUses: null,
    endsAt: null,
  });
  const checkout = await user.call('createProPurchaseSession', { pricingId: `pro-${cycle}`, promoCode: 'HALF' });
  world.sandbox.payCheckout(checkout.clientSecret);
  await hear(world);
  return { world, user };
}

describe('the notice that a discount ends', () => {
  it.each([
    ['once', ['2027-02-08T11:59:00Z'], '2027-02-08T12:00:00Z', 'February 15'],
    [{ months: 2 }, ['2027-02-09', '2027-02-16', '2027-03-08T11:59:00Z'], '2027-03-08T12:00:00Z', 'March 15'],
  ])('comes once, seven days before the first full renewal: %j', async (duration, earlier, due, renewal) => {
    const { world, user } = await givenDiscount(duration);
    for (const time of earlier) await liveUntil(world, time);
    expect(countOf(world, user, MAIL.discountEnds)).toBe(0);
    await liveUntil(world, due);
    const text = mailText(world, user, MAIL.discountEnds);
    expect(text).toContain('Your discount does not cover your next renewal.');
    expect(text).toContain(`${renewal}, 2027 (UTC), at $10.00 every month`);
    expect(text).toContain('You can cancel online');
    for (const day of ['2027-03-10', '2027-03-16', '2027-04-10']) await liveUntil(world, day);
    expect(countOf(world, user, MAIL.discountEnds)).toBe(1);
  });

  it('comes seven days ahead on Pro Annual too, whose yearly reminder is too early for California', async () => {
    const { world, user } = await givenDiscount('once', 'annual');
    await liveUntil(world, '2028-01-08T11:59:00Z');
    expect([MAIL.renewsSoon, MAIL.discountEnds].map((subject) => countOf(world, user, subject))).toEqual([1, 0]);
    await liveUntil(world, '2028-01-08T12:00:00Z');
    expect(mailText(world, user, MAIL.discountEnds)).toContain('January 15, 2028 (UTC), at $100.00');
  });

  it('does not come if the discount lasts, and the list price is cut after a switch is scheduled', async () => {
    const { world, user } = await givenDiscount('forever', 'annual', 'monthly');
    await switchTo(user, 'pro-monthly');
    deployTerms({ monthlyCents: 500 });
    onTestFinished(() => deployTerms());
    await liveUntil(world, '2028-01-10');
    expect(countOf(world, user, MAIL.discountEnds)).toBe(0);
  });

  it('is not on Current Plan when a larger quantity lifts a discounted charge above the list price', async () => {
    const { world, user } = await givenDiscount('forever');
    world.sandbox.changeQuantity((await planOf(user)).stripeSubscriptionId, 3);
    await hear(world);
    expect((await planOf(user)).discountEndsAt).toBeNull();
  });

  it('comes if only a part of the discount goes', async () => {
    const { world, user } = await givenDiscount('forever');
    world.sandbox.applyCoupon((await planOf(user)).stripeSubscriptionId, 20);
    for (const day of ['2027-02-07', '2027-02-09', '2027-02-16', '2027-03-10']) await liveUntil(world, day);
    const subject = 'Your Cold Open Pro price goes up soon';
    expect(mailText(world, user, subject)).toContain('February 15, 2027 (UTC), at $8.00');
    expect([subject, MAIL.discountEnds].map((each) => countOf(world, user, each))).toEqual([1, 0]);
  });

  it('comes to a subscriber whom an earlier release stored without their discount', async () => {
    const { world, user } = await givenDiscount('once');
    const path = `user_subscriptions/${user.uid}`;
    const stored = structuredClone(world.store.dump()[path]);
    delete stored.account.subscription.discountedCents;
    await put(world, 'user_subscriptions', user.uid, stored);
    await world.server.sweep();
    expect((await storedPlan(world, user)).account.subscription.discountedCents).toBe(500);
    await liveUntil(world, '2027-02-09');
    expect(countOf(world, user, MAIL.discountEnds)).toBe(1);
  });

  it('does not come while the discount lasts, or to a writer who has canceled', async () => {
    const [lasting, leaving] = [await givenDiscount('forever'), await givenDiscount('once')];
    const subscriptionId = (await planOf(leaving.user)).stripeSubscriptionId;
    await leaving.user.call('cancelUserSubscription', { subscriptionId });
    for (const { world, user } of [lasting, leaving]) {
      await liveUntil(world, '2027-02-10');
      expect(countOf(world, user, MAIL.discountEnds)).toBe(0);
    }
  });
});

async function spendAll(world, user) {
  await spend(user, (await user.call('getUserSubscriptions')).creditSummary.totalAvailable);
  await hear(world);
}

describe('the note on the last credit', () => {
  it('comes with the last one and no sooner, with the refill date and what can be bought', async () => {
    const world = createWorld();
    const user = world.newUser();
    await spend(user, 14);
    await hear(world);
    expect(subjectsTo(world, user)).toEqual([]);
    await spendAll(world, user);
    const text = mailText(world, user, MAIL.lastCredit);
    expect(text).toContain('Your credits refill on February 15, 2027 (UTC).');
    expect(text).toContain(`${ORIGIN}/pricing`);
  });

  it('comes once per allowance, though a pack runs out too', async () => {
    const { world, user } = await givenSubscriber({ config: { tax: true } });
    await spendAll(world, user);
    expect(mailText(world, user, MAIL.lastCredit)).toContain(
      '100 add-on credits, which never expire, for $4.99 plus tax',
    );
    await buyPack(world, user);
    await spendAll(world, user);
    expect(countOf(world, user, MAIL.lastCredit)).toBe(1);
    await liveUntil(world, '2027-02-16');
    await spendAll(world, user);
    expect(countOf(world, user, MAIL.lastCredit)).toBe(2);
  });

  it('does not go if that credit is released first, and comes when it is really spent', async () => {
    const world = createWorld();
    const user = world.newUser();
    await spend(user, 14);
    const fail = async (requestId, meanwhile) => {
      await user.call('spendCredit', { requestId });
      await meanwhile?.();
      await world.releaseCredit({ uid: user.uid, requestId });
      await hear(world);
      return countOf(world, user, MAIL.lastCredit);
    };
    expect(await fail('soon')).toBe(0);
    expect(await fail('late', () => hear(world))).toBe(1);
    await spendAll(world, user);
    expect(countOf(world, user, MAIL.lastCredit)).toBe(1);
  });

  it('promises no refill to a plan that ends first', async () => {
    const { world, user, subscriptionId } = await givenSubscriber();
    const onTrial = world.newUser({ verified: true });
    await user.call('cancelUserSubscription', { subscriptionId });
    await spendAll(world, user);
    await spendAll(world, onTrial);
    expect(mailText(world, user, MAIL.lastCredit)).toContain('Pro ends on February 15, 2027');
    expect(mailText(world, onTrial, MAIL.lastCredit)).toContain('Your trial ends on January 29, 2027');
  });

  it('offers no pack while a renewal is unpaid', async () => {
    const { world, user, customerId } = await givenSubscriber();
    world.sandbox.failNextRenewal(customerId);
    await liveUntil(world, '2027-02-16');
    await spendAll(world, user);
    expect(mailText(world, user, MAIL.lastCredit)).toContain('refill once your renewal is paid');
    expect(mailText(world, user, MAIL.lastCredit)).not.toContain('add-on');
  });

  it('can be turned off, and on again', async () => {
    const world = createWorld();
    const user = world.newUser();
    await user.call('setMailPreferences', { lastCreditNote: false });
    expect(await user.call('getMailPreferences')).toEqual({ lastCreditNote: false });
    await spendAll(world, user);
    expect(subjectsTo(world, user)).toEqual([]);
    await user.call('setMailPreferences', { lastCreditNote: true });
    await liveUntil(world, '2027-02-16');
    await spendAll(world, user);
    expect(subjectsTo(world, user)).toEqual([MAIL.lastCredit]);
  });
});
