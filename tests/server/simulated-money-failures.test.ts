// Histories about refunds and second subscriptions that once broke a rule in the simulation, shrunk.
import { describe, expect, it } from 'vitest';
import { refundable } from './money-steps.ts';
import { givenSubscriber, interceptor, liveDays, loseAnswer, outage, planOf } from './steps.ts';

describe('a duplicate whose refund an outage has put off', () => {
  it('gives no Pro and keeps no payment, although the kept subscription ends meanwhile', async () => {
    const ports = interceptor();
    const { world, user, customerId, subscriptionId } = await givenSubscriber({ wrap: ports.wrap });
    world.clock.set('2027-01-20T00:00:00Z');
    world.sandbox.createSubscription(customerId);
    ports.once('payments.refundAndEnd', outage);
    await expect(user.call('syncUserBilling')).rejects.toMatchObject({ code: 'unavailable' });
    world.sandbox.cancelInPortal(subscriptionId);
    world.clock.set('2027-02-25T00:00:00Z');
    await user.call('syncUserBilling');
    expect(refundable(world)).toEqual([1000, 0, 0]);
    expect(await planOf(user)).toMatchObject({ planId: 'free' });
  });
});

describe('deleting an account that no sync has seen pay twice', () => {
  it('refunds the doubled month if both subscriptions have since run out of grace', async () => {
    const { world, user, customerId } = await givenSubscriber();
    world.sandbox.createSubscription(customerId);
    world.sandbox.requireConfirmation(customerId);
    world.clock.set('2027-02-23T00:00:00Z');
    await user.call('deleteUserAccount', { confirm: true });
    expect(refundable(world)).toEqual([1000, 0]);
  });

  it('refunds the doubled time once, although the deletion is cut short and run again', async () => {
    const ports = interceptor();
    const { world, user, customerId, subscriptionId } = await givenSubscriber({ wrap: ports.wrap });
    world.clock.set('2027-01-30T12:00:00Z');
    world.sandbox.createSubscription(customerId);
    world.sandbox.endInDashboard(subscriptionId);
    ports.once('payments.deleteCustomer', loseAnswer);
    await user.call('deleteUserAccount', { confirm: true });
    await liveDays(world, 1);
    expect(refundable(world)).toEqual([Math.round((1000 * 15) / 31), 1000]);
  });
});

it('a late charge that is refunded does not count as paying for the time of a second subscription', async () => {
  const { world, user, customerId, subscriptionId } = await givenSubscriber();
  world.clock.set('2027-02-15T12:17:00Z');
  world.sandbox.cancelInPortal(subscriptionId);
  world.clock.set('2027-02-15T14:00:00Z');
  const secondId = world.sandbox.createSubscription(customerId);
  world.clock.set('2027-02-25T00:00:00Z');
  world.sandbox.endInDashboard(secondId);
  await user.call('syncUserBilling');
  expect(refundable(world)).toEqual([1000, 0, 1000]);
});

it.each([
  ['still runs', () => {}, 'syncUserBilling'],
  ['has ended', (sandbox, id) => sandbox.endInDashboard(id), 'syncUserBilling'],
  ['has ended, at a deletion', (sandbox, id) => sandbox.endInDashboard(id), 'deleteUserAccount', { confirm: true }],
])('a renewal after a late charge has ended Pro is refunded too, if the subscription %s', async (_, then, ...call) => {
  const ports = interceptor();
  const { world, user, subscriptionId } = await givenSubscriber({ wrap: ports.wrap });
  world.clock.set('2027-02-15T12:17:00Z');
  world.sandbox.cancelInPortal(subscriptionId);
  world.clock.set('2027-02-15T14:00:00Z');
  ports.once('payments.endNow', outage);
  await expect(user.call('syncUserBilling')).rejects.toMatchObject({ code: 'unavailable' });
  world.sandbox.renewInPortal(subscriptionId);
  world.clock.set('2027-03-16T00:00:00Z');
  then(world.sandbox, subscriptionId);
  await user.call(...call);
  expect(refundable(world)).toEqual([1000, 0, 0]);
});

it('a subscription in its grace can take over again from a younger one that has ended', async () => {
  const { world, user, customerId, subscriptionId } = await givenSubscriber();
  world.sandbox.sendInvoices(subscriptionId);
  world.clock.set('2027-02-15T14:00:00Z');
  const secondId = world.sandbox.createSubscription(customerId);
  world.sandbox.changeQuantity(subscriptionId, 2);
  await user.call('syncUserBilling');
  world.sandbox.endInDashboard(secondId);
  await user.call('syncUserBilling');
  expect(await planOf(user)).toMatchObject({ stripeSubscriptionId: subscriptionId });
});
