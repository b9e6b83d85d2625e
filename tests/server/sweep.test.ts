import { describe, expect, it } from 'vitest';
import { MINUTE_MS } from '#core/domain/calendar.ts';
import { bookkeeping } from '#ports/collections.ts';
import { createWorld } from '#tests/support/world.ts';
import {
  givenSubscriber,
  interceptor,
  liveUntil,
  openCheckout,
  outage,
  planOf,
  put,
  spend,
  storedPlan,
  subjectsTo,
} from './steps.ts';

describe('the sweep', () => {
  it('pages past damaged accounts, and comes back to them later', async () => {
    const world = createWorld();
    const everyone = Array.from({ length: 30 }, () => world.newUser());
    for (const user of everyone) await spend(user);
    await put(world, 'user_subscriptions', everyone[0].uid, { planId: 7 });
    await put(world, 'bookkeeping', everyone[1].uid, { dueAt: world.clock.now(), syncVersion: 'damaged' });

    world.clock.set('2027-02-16');
    expect(await world.server.sweep()).toMatchObject({ done: { 'look after accounts': 28 }, failures: 2 });
    expect(await storedPlan(world, everyone[29])).toMatchObject({ credits: { totalAvailable: 15 } });
    expect(await world.server.sweep()).toMatchObject({ done: { 'look after accounts': 0 }, failures: 0 });
    world.clock.advance(15 * MINUTE_MS);
    expect(await world.server.sweep()).toMatchObject({ done: { 'look after accounts': 0 }, failures: 2 });
  });

  it('leaves the rest for the next run when its time is up', async () => {
    const ports = interceptor();
    const world = createWorld({ wrap: ports.wrap });
    for (let count = 0; count < 20; count++) await spend(world.newUser());
    world.clock.set('2027-02-16');
    ports.once('store.due', (proceed) => (world.clock.advance(4 * MINUTE_MS), proceed()));
    expect(await world.server.sweep()).toMatchObject({ done: { 'look after accounts': 8 } });
    expect(await world.server.sweep()).toMatchObject({ done: { 'look after accounts': 12 } });
  });

  it('refills a paid month while the provider is down', async () => {
    const ports = interceptor();
    const { world, user } = await givenSubscriber({ wrap: ports.wrap }, 'pro-annual');
    await spend(user);
    ports.on('payments', outage);
    world.clock.set('2027-02-16');
    expect(await world.server.sweep()).toMatchObject({ failures: 3 });
    expect(await storedPlan(world, user)).toMatchObject({ credits: { totalAvailable: 250 } });
  });

  it('sends a trial reminder with the next sweep while the provider hangs and 1,000 customers are due', async () => {
    const ports = interceptor();
    const world = createWorld({ wrap: ports.wrap });
    for (let count = 0; count < 1000; count++) {
      const { uid, call } = world.newUser();
      await call('getUserSubscriptions');
      const record = await world.store.get(bookkeeping, uid);
      await put(world, 'bookkeeping', uid, { ...record, customerIds: [`cus_${count}`], dueAt: world.clock.now() });
    }
    const writer = world.newUser({ verified: true });
    await planOf(writer);
    const mailAtEachCall = [];
    ports.on('payments', () => {
      mailAtEachCall.push(subjectsTo(world, writer));
      world.clock.advance(MINUTE_MS / 2);
      return outage();
    });

    await liveUntil(world, '2027-01-26T12:00:00Z');
    expect(mailAtEachCall[0]).toEqual(['Your Cold Open Pro trial ends soon']);
  });

  it('refills a customer without asking the provider about them', async () => {
    const ports = interceptor();
    const { world, user } = await givenSubscriber({ wrap: ports.wrap }, 'pro-annual');
    const browser = world.newUser();
    await openCheckout(browser);
    await Promise.all([spend(user), spend(browser)]);
    await liveUntil(world, '2027-02-01');
    ports.calls.length = 0;

    await liveUntil(world, '2027-02-16');
    expect(await storedPlan(world, user)).toMatchObject({ credits: { totalAvailable: 250 } });
    expect(await storedPlan(world, browser)).toMatchObject({ credits: { totalAvailable: 15 } });
    expect(ports.calls.filter((call) => call.startsWith('payments'))).toEqual([
      'payments.listChanges',
      'payments.listCashMovements',
    ]);
  });

  it('deletes auth attempts when they expire, undated ones too', async () => {
    const world = createWorld();
    const now = world.clock.now();
    await put(world, 'auth_attempts', 'pending', { status: 'pending', createdAt: now });
    await put(world, 'auth_attempts', 'completed', { status: 'completed', createdAt: now, completedAt: now });
    await put(world, 'auth_attempts', 'undated', { status: 'pending' });
    const leftAfter = async (minutes) => {
      world.clock.advance(minutes * MINUTE_MS);
      await world.server.sweep();
      return Object.keys(world.store.dump()).flatMap((path) => path.split('auth_attempts/').slice(1));
    };

    expect(await leftAfter(4)).toHaveLength(3);
    expect((await leftAfter(1)).toSorted()).toEqual(['pending', 'undated']);
    expect(await leftAfter(5)).toEqual(['undated']);
    expect(await leftAfter(4)).toEqual([]);
  });
});
