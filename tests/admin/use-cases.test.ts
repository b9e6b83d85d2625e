import { describe, expect, it } from 'vitest';
import { untyped } from '#ports/collections.ts';
import {
  givenSubscriber,
  interceptor,
  openPackCheckout,
  outage,
  planOf,
  put,
  spend,
  subscribe,
} from '#tests/server/steps.ts';

describe('the audit', () => {
  it('passes a sound ledger without writing, however long since it was touched', async () => {
    const { world, user } = await givenSubscriber({}, 'pro-annual');
    await spend(user, 3);
    await spend(world.newUser());
    world.clock.set('2027-06-01');
    const before = world.store.dump();
    expect(await world.server.admin.audit()).toEqual({
      accounts: 2,
      customers: 1,
      payments: 1,
      mismatches: [],
      notices: [],
    });
    expect(world.store.dump()).toEqual(before);
  });

  it('finds a balance that the entries do not explain', async () => {
    const { world, user } = await givenSubscriber();
    const stored = await world.store.get(untyped('user_subscriptions'), user.uid);
    await put(world, 'user_subscriptions', user.uid, { ...stored, account: { ...stored.account, bonusCredits: 9 } });
    expect((await world.server.admin.audit()).mismatches).toEqual([
      { uid: user.uid, problem: 'The add-on balance is 9, but the entries add up to 0.' },
    ]);
  });

  it('finds missed webhooks, which a resync then makes up for', async () => {
    const { world, user, subscriptionId } = await givenSubscriber();
    world.sandbox.payCheckout(await openPackCheckout(user));
    world.sandbox.cancelInPortal(subscriptionId);
    expect((await world.server.admin.audit()).mismatches).toMatchObject([
      { problem: 'The account is behind the provider: Cancellation scheduled, 100 add-on credits.' },
    ]);
    await world.admin('resyncWriter', { uid: user.uid });
    expect((await world.server.admin.audit()).mismatches).toEqual([]);
  });

  it('is not fooled by a spend made while it reads', async () => {
    const ports = interceptor();
    const { world, user } = await givenSubscriber({ wrap: ports.wrap });
    const stop = ports.on('store.page', async (proceed, { path }) => {
      if (path.startsWith('credit_history')) await (stop(), spend(user));
      return proceed();
    });
    expect((await world.server.admin.audit()).mismatches).toEqual([]);
  });

  it('does not pass what it could not check', async () => {
    const ports = interceptor();
    const { world } = await givenSubscriber({ wrap: ports.wrap });
    await put(world, 'user_subscriptions', 'damaged', { planId: 7 });
    ports.on('payments', outage);
    const unchecked = { problem: expect.stringContaining('Could not be checked') };
    expect((await world.server.admin.audit()).mismatches).toMatchObject([unchecked, unchecked, unchecked]);
  });

  it.each(['code_uses', 'consents'])('goes on past a damaged record in %s, and reports it', async (collection) => {
    const { world } = await givenSubscriber();
    await put(world, collection, 'damaged', { checkouts: 5 });
    expect(await world.server.admin.audit()).toMatchObject({
      customers: 1,
      mismatches: [{ problem: expect.stringContaining('Could not be checked') }],
    });
  });
});

describe('the statistics', () => {
  it('count revenue after a lasting discount, and none for Pro that a lost dispute ended', async () => {
    const { world, subscriptionId } = await givenSubscriber();
    world.sandbox.applyCoupon(subscriptionId, 50);
    const { customerId } = await subscribe(world, world.newUser(), 'pro-annual');
    world.sandbox.closeDispute(world.sandbox.openDispute(world.sandbox.listCharges(customerId)[0].id), 'lost');
    await world.deliverWebhooks();
    expect(await world.server.admin.stats()).toMatchObject({ subscribers: { total: 1 }, monthlyRecurringCents: 500 });
  });

  it('count what is true now, with a year as twelve months of revenue', async () => {
    const { world, user, subscriptionId } = await givenSubscriber();
    await user.call('cancelUserSubscription', { subscriptionId });
    await subscribe(world, world.newUser(), 'pro-annual');
    await planOf(world.newUser({ verified: true }));
    world.newUser();
    expect(await world.server.admin.stats()).toMatchObject({
      users: 4,
      trials: 1,
      subscribers: { total: 2, monthly: 1, annual: 1, cancelling: 1 },
      monthlyRecurringCents: 1833,
    });
    world.clock.set('2027-03-01');
    expect(await world.server.admin.stats()).toMatchObject({ trials: 0, monthlyRecurringCents: 833 });
  });
});
