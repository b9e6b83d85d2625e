import { describe, expect, it } from 'vitest';
import { DAY_MS, HOUR_MS, MINUTE_MS } from '#core/domain/calendar.ts';
import { createServer } from '#core/server/server.ts';
import { bookkeeping, mailQueue } from '#ports/collections.ts';
import { commandLine, createWorld } from '#tests/support/world.ts';
import { backUp, givenSubscriber, interceptor, openCheckout, outage, planOf, storedPlan, subscribe } from './steps.ts';

async function sweepAfter(world, ms) {
  world.clock.advance(ms);
  world.sandbox.takeEvents();
  return world.server.sweep();
}

describe('a lost webhook', () => {
  async function givenQuietSubscriber(wrap?) {
    const ports = interceptor();
    const given = await givenSubscriber({ wrap: (real) => wrap?.(ports.wrap(real)) ?? ports.wrap(real) }, 'pro-annual');
    await sweepAfter(given.world, HOUR_MS);
    ports.calls.length = 0;
    return { ...given, ports, count: (name) => ports.calls.filter((call) => call === `payments.${name}`).length };
  }

  it('heals within the hour, and nobody is fetched on a day with no change', async () => {
    const { world, user, subscriptionId, count } = await givenQuietSubscriber();
    for (let sweeps = 0; sweeps < 48; sweeps++) await sweepAfter(world, 30 * MINUTE_MS);
    expect([count('listChanges'), count('fetchBilling')]).toEqual([24, 0]);
    world.sandbox.cancelInPortal(subscriptionId);
    await sweepAfter(world, HOUR_MS);
    expect(await storedPlan(world, user)).toMatchObject({ cancelAtPeriodEnd: true });
  });

  it('heals though a sync that fetched before the change committed after it', async () => {
    const { world, user, subscriptionId, ports } = await givenQuietSubscriber();
    ports.once('payments.fetchBilling', async (proceed) => {
      const snapshot = await proceed();
      world.sandbox.cancelInPortal(subscriptionId);
      world.clock.advance(MINUTE_MS);
      return { ...snapshot, asOf: world.clock.now() };
    });
    await user.call('syncUserBilling');
    await sweepAfter(world, HOUR_MS);
    expect(await storedPlan(world, user)).toMatchObject({ cancelAtPeriodEnd: true });
  });

  it('costs no fetch if the account has been synced since', async () => {
    const { world, user, subscriptionId, count } = await givenQuietSubscriber();
    world.sandbox.cancelInPortal(subscriptionId);
    world.clock.advance(30 * MINUTE_MS);
    await user.call('syncUserBilling');
    await sweepAfter(world, HOUR_MS);
    expect(count('fetchBilling')).toBe(1);
  });

  it.each(['payments.listChanges', 'payments.fetchBilling'])('heals after %s has failed', async (call) => {
    const { world, user, subscriptionId, ports } = await givenQuietSubscriber();
    world.sandbox.cancelInPortal(subscriptionId);
    ports.once(call, outage);
    expect(await sweepAfter(world, HOUR_MS)).toMatchObject({ failures: 1 });
    await sweepAfter(world, 15 * MINUTE_MS);
    expect(await storedPlan(world, user)).toMatchObject({ cancelAtPeriodEnd: true });
  });

  it('heals when the provider has forgotten the event', async () => {
    const { world, user, subscriptionId } = await givenQuietSubscriber();
    world.sandbox.cancelInPortal(subscriptionId);
    await sweepAfter(world, 40 * DAY_MS);
    expect(await storedPlan(world, user)).toMatchObject({ cancelAtPeriodEnd: true });
  });

  it('heals at the next sweep if the hour’s changes were too many for one reading', async () => {
    const { world, user, subscriptionId, ports, count } = await givenQuietSubscriber();
    const { cursor } = await world.ports.payments.listChanges(null);
    world.sandbox.cancelInPortal(subscriptionId);
    ports.once('payments.listChanges', async () => ({
      customers: [],
      announced: [],
      cursor,
      complete: true,
      more: true,
    }));
    await sweepAfter(world, HOUR_MS);
    expect(await storedPlan(world, user)).toMatchObject({ cancelAtPeriodEnd: false });
    await sweepAfter(world, 5 * MINUTE_MS);
    expect(await storedPlan(world, user)).toMatchObject({ cancelAtPeriodEnd: true });
    const readings = count('listChanges');
    await sweepAfter(world, 5 * MINUTE_MS);
    expect(count('listChanges')).toBe(readings);
  });

  it('heals by one sync a day while the provider has forgotten its changes', async () => {
    const listChanges = async () => ({ customers: [], announced: [], cursor: '', complete: false, more: false });
    const forgetful = (ports) => ({
      payments: new Proxy(ports.payments, { get: (port, name) => (name === 'listChanges' ? listChanges : port[name]) }),
    });
    const { world, user, subscriptionId, count } = await givenQuietSubscriber(forgetful);
    world.sandbox.cancelInPortal(subscriptionId);
    for (let hour = 0; hour < 48; hour++) await sweepAfter(world, HOUR_MS);
    expect(count('fetchBilling')).toBe(2);
    expect(await storedPlan(world, user)).toMatchObject({ cancelAtPeriodEnd: true });
  });
});

it('gives back Pro that a visit ended while our clock was ahead', async () => {
  let aheadMs = 0;
  const wrap = ({ clock }) => ({ clock: { ...clock, billingNow: () => new Date(clock.now().getTime() + aheadMs) } });
  const { world, user } = await givenSubscriber({ wrap });
  await sweepAfter(world, HOUR_MS);
  aheadMs = 39 * DAY_MS;
  expect(await planOf(user)).toMatchObject({ planId: 'free' });
  aheadMs = 0;
  await sweepAfter(world, 5 * MINUTE_MS);
  expect(await planOf(user)).toMatchObject({ planId: 'pro' });
});

describe('a first purchase that a restored backup lacks', () => {
  async function givenRestore({ signedUpBefore = true, ...options } = {}) {
    const world = createWorld(options);
    const user = world.newUser();
    if (signedUpBefore) await planOf(user);
    await world.server.sweep();
    const restore = backUp(world);
    const ids = await subscribe(world, user, 'pro-annual');
    world.clock.advance(10 * MINUTE_MS);
    await restore();
    return { world, user, ...ids };
  }

  it('is named by the audit, and found by a resync', async () => {
    const { world, user, customerId } = await givenRestore();
    const { admin } = world.server;
    expect((await admin.audit()).mismatches).toEqual([{ uid: user.uid, problem: expect.stringContaining(customerId) }]);
    expect((await world.admin('resyncWriter', { uid: user.uid })).plan).toMatchObject({
      planId: 'pro',
      stripeCustomerId: customerId,
    });
    expect((await admin.audit()).mismatches).toEqual([]);
  });

  it.each([true, false])('is found by the sweep (the backup has the account: %s)', async (signedUpBefore) => {
    const { world, user } = await givenRestore({ signedUpBefore });
    await sweepAfter(world, HOUR_MS);
    expect(await storedPlan(world, user)).toMatchObject({ planId: 'pro', credits: { totalAvailable: 250 } });
  });

  it('is found by the next webhook', async () => {
    const { world, user, subscriptionId } = await givenRestore();
    world.sandbox.cancelInPortal(subscriptionId);
    await world.deliverWebhooks();
    expect(await storedPlan(world, user)).toMatchObject({ planId: 'pro' });
  });

  describe.each([400, -39])('on a clock that is %i days out', (days) => {
    function resyncOnThatClock({ ports, clock }, { uid }, payments = ports.payments) {
      const now = () => new Date(clock.now().getTime() + days * DAY_MS);
      return commandLine(createServer({ ...ports, payments, clock: { now, billingNow: now } }))('resyncWriter', {
        uid,
      });
    }

    it('is due now if the resync that finds it fails', async () => {
      const { world, user } = await givenRestore();
      await expect(resyncOnThatClock(world, user, { ...world.ports.payments, fetchBilling: outage })).rejects.toThrow(
        'down',
      );
      expect(await world.store.get(bookkeeping, user.uid)).toMatchObject({ dueAt: world.clock.now() });
    });

    it('is confirmed by a mail with the right date', async () => {
      const { world, user } = await givenRestore();
      await resyncOnThatClock(world, user);
      const mail = await world.store.matching(mailQueue, 'uid', user.uid);
      expect(mail).toMatchObject([{ data: { queuedAt: world.clock.now(), dueAt: world.clock.now() } }]);
    });
  });

  it('is not sold a second time', async () => {
    const { world, user } = await givenRestore();
    await expect(openCheckout(user)).rejects.toThrow('You already have a Pro subscription.');
    expect(world.sandbox.customers()).toHaveLength(1);
    expect(await planOf(user)).toMatchObject({ planId: 'pro' });
  });

  it('is no longer billed once the account is deleted', async () => {
    const { world, user } = await givenRestore();
    await user.call('deleteUserAccount', { confirm: true });
    expect(world.sandbox.customers()).toMatchObject([{ deleted: true }]);
  });

  it('is refunded a second subscription, though a checkout meets the deletion', async () => {
    const ports = interceptor();
    const { world, user, customerId } = await givenRestore({ wrap: ports.wrap });
    world.sandbox.createSubscription(customerId, 'pro-monthly');
    ports.once('payments.findCustomersOf', async (proceed) => {
      ports.once('payments.findCustomersOf', outage);
      await user.call('deleteUserAccount', { confirm: true });
      return proceed();
    });
    await expect(openCheckout(user)).rejects.toThrow('This account is being deleted.');
    await sweepAfter(world, HOUR_MS);
    const { payments, customerDeleted } = await world.ports.payments.fetchBilling(customerId);
    expect(payments.map(({ amountCents, refundedCents }) => refundedCents / amountCents)).toEqual([0, 1]);
    expect(customerDeleted).toBe(true);
  });

  it('cannot be paid for while a checkout that meets the deletion removes its customer', async () => {
    const ports = interceptor();
    const world = createWorld({ wrap: ports.wrap });
    const user = world.newUser();
    await planOf(user);
    const restore = backUp(world);
    const forgotten = await openCheckout(user);
    await restore();
    ports.once('payments.findCustomersOf', async (proceed) => {
      ports.once('payments.findCustomersOf', outage);
      await user.call('deleteUserAccount', { confirm: true });
      return proceed();
    });
    let attempt;
    ports.once('payments.deleteCustomer', (proceed) => {
      attempt = world.sandbox.payCheckout(forgotten);
      return proceed();
    });
    await expect(openCheckout(user)).rejects.toThrow('This account is being deleted.');
    expect(world.sandbox.listCharges()).toEqual([]);
    expect(attempt).toBe('not-open');
  });

  it('brings back no account whose user is gone', async () => {
    const { world, user, subscriptionId } = await givenRestore({ signedUpBefore: false });
    await world.ports.identity.remove(user.uid);
    world.sandbox.cancelInPortal(subscriptionId);
    await world.deliverWebhooks();
    await sweepAfter(world, HOUR_MS);
    expect(JSON.stringify(world.store.dump())).not.toContain(user.uid);
  });
});
