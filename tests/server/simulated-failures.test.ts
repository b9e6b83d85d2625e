// Histories that once broke a rule in the simulation, shrunk.
import { describe, expect, it } from 'vitest';
import { DAY_MS, MINUTE_MS } from '#core/domain/calendar.ts';
import { createWorld } from '#tests/support/world.ts';
import { switchAtQuote } from '#tests/contracts/payments/drivers.ts';
import { MAIL, refundable } from './money-steps.ts';
import {
  balances,
  givenSubscriber,
  interceptor,
  liveDays,
  liveUntil,
  openCheckout,
  openPackCheckout,
  outage,
  planOf,
  storedPlan,
  subjectsTo,
  subscribeInDashboard,
} from './steps.ts';

describe('a deletion that has to wait for the provider', () => {
  async function givenProviderDown() {
    const ports = interceptor();
    const given = await givenSubscriber({ wrap: ports.wrap });
    const packId = await openPackCheckout(given.user);
    return { ...given, ports, packId, recover: ports.on('payments', outage) };
  }

  it('refunds a renewal that fell due meanwhile, and nothing older', async () => {
    const { world, user, recover } = await givenProviderDown();
    world.clock.set('2027-02-15T11:00:00Z');
    await user.call('deleteUserAccount', { confirm: true });
    await liveUntil(world, '2027-02-15T14:00:00Z');
    expect(refundable(world)).toEqual([1000, 1000]);
    recover();
    await liveDays(world, 1);
    expect(refundable(world)).toEqual([1000, 0]);
  });

  it('refunds a checkout that was paid meanwhile', async () => {
    const { world, user, packId, recover } = await givenProviderDown();
    await user.call('deleteUserAccount', { confirm: true });
    world.clock.advance(MINUTE_MS);
    world.sandbox.payCheckout(packId);
    recover();
    await liveDays(world, 1);
    expect(refundable(world)).toEqual([1000, 0]);
  });

  it('does not refund both of two subscriptions when the older is paid meanwhile', async () => {
    const ports = interceptor();
    const world = createWorld({ wrap: ports.wrap });
    const user = world.newUser();
    world.sandbox.payCheckout(await openCheckout(user), { settleLater: true });
    await subscribeInDashboard(world, user);
    ports.once('payments', outage);
    await user.call('deleteUserAccount', { confirm: true });
    world.clock.advance(MINUTE_MS);
    world.sandbox.settleCheckout(world.sandbox.customers()[0].checkouts[0].id);
    await liveDays(world, 1);
    expect(refundable(world)).toEqual([1000, 0]);
  });

  it('refunds a renewal that lands just before the customer is deleted', async () => {
    const { world, user, ports, recover } = await givenProviderDown();
    recover();
    world.clock.set('2027-02-15T12:59:59Z');
    ports.once('payments.deleteCustomer', (proceed) => (world.clock.advance(2000), proceed()));
    await user.call('deleteUserAccount', { confirm: true });
    expect(refundable(world)).toEqual([1000, 0]);
  });
});

describe('a withdrawn cancellation', () => {
  it.each([
    ['the user has seen Free', true],
    ['nobody has looked', false],
  ])('is mailed when its news comes after the period’s end and %s', async (_, looks) => {
    const { world, user, subscriptionId } = await givenSubscriber();
    await liveDays(world, 1);
    await user.call('cancelUserSubscription', { subscriptionId });
    await liveDays(world, 1);
    world.sandbox.renewInPortal(subscriptionId);
    world.clock.set('2027-02-16T00:00:00Z');
    if (looks) await planOf(user);
    await liveDays(world, 1);
    expect(subjectsTo(world, user)).toEqual([MAIL.welcome, MAIL.cancelled, MAIL.receipt, MAIL.changed]);
  });

  it('shares one mail with a switch that the same sync learns of', async () => {
    const { world, user, subscriptionId } = await givenSubscriber();
    await liveDays(world, 1);
    await user.call('cancelUserSubscription', { subscriptionId });
    await liveDays(world, 1);
    world.sandbox.renewInPortal(subscriptionId);
    await switchAtQuote(world.ports.payments, subscriptionId, world.clock.now());
    await liveDays(world, 1);
    expect(subjectsTo(world, user)).toEqual([MAIL.welcome, MAIL.cancelled, MAIL.receipt, MAIL.changed]);
  });
});

describe('the preview of a switch', () => {
  it('cannot be confirmed for another subscription, where it would cost something else', async () => {
    const world = createWorld();
    const user = world.newUser();
    const monthly = await openCheckout(user);
    world.sandbox.payCheckout(monthly, { settleLater: true });
    await subscribeInDashboard(world, user, 'pro-annual');
    const confirm = (pricingId, { subscriptionId, quotedAt }) =>
      user.call('switchPlan', { pricingId, subscriptionId, quotedAt });
    await confirm('pro-monthly', await user.call('previewPlanSwitch', { pricingId: 'pro-monthly' }));
    const callOff = await user.call('previewPlanSwitch', { pricingId: 'pro-annual' });
    expect(callOff.amountDueCents).toBe(0);

    world.sandbox.settleCheckout(world.sandbox.customers()[0].checkouts[0].id);
    await expect(confirm('pro-annual', callOff)).rejects.toMatchObject({ code: 'permission-denied' });
    expect(refundable(world)).toEqual([0, 1000]);
  });
});

describe('the operator', () => {
  it('does not start a trial by a grant or a resync', async () => {
    const world = createWorld();
    const user = world.newUser({ verified: true });
    await world.admin('grantCredits', { uid: user.uid, credits: 5, note: 'Sorry', requestId: 'the-grant' });
    await world.admin('resyncWriter', { uid: user.uid });
    expect(await storedPlan(world, user)).toMatchObject({ status: 'active', trialAvailable: true });
    world.clock.advance(20 * DAY_MS);
    expect(await balances(user)).toEqual({ plan: 100, bonus: 5 });
  });
});
