import { describe, expect, it } from 'vitest';
import { DAY_MS, MINUTE_MS } from '#core/domain/calendar.ts';
import { hear, keptCents, lastCharge, reported, statusesAtProvider } from './money-steps.ts';
import { givenSubscriber, interceptor, liveDays, liveUntil, outage, planOf, spend, subscribe } from './steps.ts';

/** No sync has seen the second. The first period has 31 days. */
async function givenSecond(afterMs, pricingId = 'pro-monthly') {
  const ports = interceptor();
  const given = await givenSubscriber({ wrap: ports.wrap });
  await spend(given.user, 10);
  given.world.clock.advance(afterMs);
  return { ...given, ports, secondId: given.world.sandbox.createSubscription(given.customerId, pricingId) };
}

describe('a second subscription', () => {
  it('is refunded in full and ended', async () => {
    const { world, user, customerId } = await givenSecond(10 * DAY_MS, 'pro-annual');
    await hear(world);
    expect(keptCents(world)).toEqual([1000, 0]);
    expect(await statusesAtProvider(world, customerId)).toEqual(['active', 'ended']);
    expect(await reported(world, user)).toEqual([]);
  });

  it.each([
    ['not refundable', (sandbox, id) => sandbox.refuseRefunds(id), ['refund-refused']],
    ['disputed', (sandbox, id) => sandbox.openDispute(id), ['dispute-open', 'refund-refused']],
  ])('ends and is reported if its payment is %s, and syncs go on', async (_, refuse, kinds) => {
    const { world, user, customerId } = await givenSecond(DAY_MS);
    refuse(world.sandbox, lastCharge(world).id);
    await user.call('syncUserBilling');
    expect(await statusesAtProvider(world, customerId)).toEqual(['active', 'ended']);
    expect((await user.call('syncUserBilling')).userSubscription.planId).toBe('pro');
    expect(await reported(world, user)).toEqual(kinds);
  });

  it('is reported if its refund fails later, until the operator has refunded it', async () => {
    const { world, user } = await givenSecond(DAY_MS);
    await hear(world);
    world.sandbox.failRefund(lastCharge(world).refunds[0].id);
    await hear(world);
    expect(await reported(world, user)).toEqual(['refund-refused']);
    world.sandbox.refund(lastCharge(world).id);
    await hear(world);
    expect(await reported(world, user)).toEqual([]);
  });

  it('is kept if the older one’s renewal has failed, so that no month is free', async () => {
    const { world, user, customerId, secondId } = await givenSecond(10 * DAY_MS);
    world.sandbox.failNextRenewal(customerId);
    await liveUntil(world, '2027-02-17');
    expect(await planOf(user)).toMatchObject({ status: 'active', stripeSubscriptionId: secondId });
    expect(await statusesAtProvider(world, customerId)).toEqual(['ended', 'active']);
    expect(keptCents(world)).toEqual([323, 1000]);
  });

  it('stays paid for the time in which the older one was paused', async () => {
    const { world, user, customerId, subscriptionId } = await givenSubscriber();
    world.sandbox.pauseCollection(subscriptionId, true);
    await liveUntil(world, '2027-03-01T12:00:00Z');
    world.sandbox.createSubscription(customerId);
    world.sandbox.pauseCollection(subscriptionId, false);
    await hear(world);
    await liveUntil(world, '2027-03-15T14:00:00Z');
    expect(await planOf(user)).toMatchObject({ stripeSubscriptionId: subscriptionId });
    expect(keptCents(world)).toEqual([1000, 452, 1000]);
  });

  it('is left alone and reported if it is not one that we would have sold', async () => {
    const { world, user, customerId, secondId } = await givenSecond(DAY_MS);
    world.sandbox.changeQuantity(secondId, 3);
    await hear(world);
    expect(await statusesAtProvider(world, customerId)).toEqual(['active', 'active']);
    expect(await reported(world, user)).toEqual(['quantity', 'paid-twice']);
  });
});

describe('two paid subscriptions of which one ends before any sync', () => {
  it.each([
    ['older', 'subscriptionId', [0, 1000]],
    ['younger', 'secondId', [1000, 0]],
  ])('cost one payment and give one allowance if it is the %s', async (_, ending, kept) => {
    const given = await givenSecond(MINUTE_MS);
    given.world.sandbox.endInDashboard(given[ending]);
    await hear(given.world);
    expect(keptCents(given.world)).toEqual(kept);
    expect(await planOf(given.user)).toMatchObject({ planId: 'pro', credits: { totalAvailable: 240 } });
  });

  it('leave paid the ten days before the other took over, and refund the rest once', async () => {
    const { world, subscriptionId, ports } = await givenSecond(10 * DAY_MS);
    world.sandbox.endInDashboard(subscriptionId);
    ports.once('payments.refundUpTo', outage);
    await liveDays(world, 40);
    expect(keptCents(world)).toEqual([323, 1000, 1000]);
  });

  it('refund the younger one’s doubled share if both have ended', async () => {
    const { world, customerId } = await givenSecond(10 * DAY_MS);
    world.sandbox.deleteCustomer(customerId);
    await hear(world);
    expect(keptCents(world)).toEqual([1000, 323]);
  });

  it.each([
    ['runs on', () => {}],
    ['ends unseen too', (sandbox, id) => sandbox.endInDashboard(id)],
  ])('refund more once the other’s failed renewal is paid, if it %s', async (_, then) => {
    const { world, user, customerId, subscriptionId, secondId } = await givenSecond(20 * DAY_MS);
    world.sandbox.failNextRenewal(customerId);
    world.clock.set('2027-02-19T12:00:00Z');
    world.sandbox.endInDashboard(secondId);
    await user.call('syncUserBilling');
    expect(keptCents(world)[1]).toBeGreaterThan(100);
    world.sandbox.updateCard(customerId);
    await world.ports.payments.payWithChosenCard(subscriptionId);
    then(world.sandbox, subscriptionId);
    await hear(world);
    expect(keptCents(world)).toEqual([1000, 0, 1000]);
    expect(await reported(world, user)).toEqual([]);
  });

  it('are settled by a deletion of the account too', async () => {
    const { world, user, secondId } = await givenSecond(MINUTE_MS);
    world.sandbox.endInDashboard(secondId);
    await user.call('deleteUserAccount', { confirm: true });
    expect(keptCents(world)).toEqual([1000, 0]);
  });

  it('are not confused with subscribing again after an end', async () => {
    const { world, user, subscriptionId } = await givenSubscriber();
    world.sandbox.endInDashboard(subscriptionId);
    await subscribe(world, user);
    expect(keptCents(world)).toEqual([1000, 1000]);
  });
});

describe('syncs that race', () => {
  it('fetch once each when they all find the same', async () => {
    const ports = interceptor();
    const { world, user, subscriptionId } = await givenSubscriber({ wrap: ports.wrap });
    world.sandbox.cancelInPortal(subscriptionId);
    const allFetched = Promise.withResolvers();
    let fetches = 0;
    ports.on('payments.fetchBilling', async (proceed) => {
      if (++fetches === 5) allFetched.resolve(null);
      await allFetched.promise;
      return proceed();
    });
    const answers = await Promise.all(Array.from({ length: 5 }, () => user.call('syncUserBilling')));
    expect(answers.map(({ userSubscription }) => userSubscription.cancelAtPeriodEnd)).not.toContain(false);
    expect(fetches).toBe(5);
  });
});
