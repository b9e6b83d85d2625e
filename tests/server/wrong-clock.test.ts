import { describe, expect, it } from 'vitest';
import { addDays } from '#core/domain/calendar.ts';
import { TIER_CREDITS, TRIAL } from '#core/domain/plans.ts';
import { syncBilling } from '#core/server/billing/sync-billing.ts';
import { createWorld } from '#tests/support/world.ts';
import { keptCents, MAIL, statusesAtProvider } from './money-steps.ts';
import { balances, givenSubscriber, liveDays, liveUntil, planOf, spend, storedPlan, subjectsTo } from './steps.ts';

/** `whileAhead` moves the server's clock only: the provider keeps the right time. */
function ownClock() {
  let offsetDays = 0;
  const wrap = ({ clock }) => ({
    clock: { now: clock.now, billingNow: () => addDays(clock.billingNow(), offsetDays) },
  });
  async function whileAhead(days, act) {
    offsetDays = days;
    await act();
    offsetDays = 0;
  }
  return { wrap, whileAhead };
}

async function givenOwnClock(pricingId = 'pro-monthly') {
  const { wrap, whileAhead } = ownClock();
  const given = await givenSubscriber({ wrap }, pricingId);
  await spend(given.user, 10);
  return { ...given, whileAhead };
}

describe('a trial on a clock that is wrong', () => {
  async function givenTrial() {
    const { wrap, whileAhead } = ownClock();
    const world = createWorld({ wrap });
    const user = world.newUser({ verified: true });
    await spend(user, 10);
    return { world, user, whileAhead, trial: await planOf(user) };
  }

  it.each([
    ['a sweep', 39, ({ world }) => world.server.sweep(), 0],
    ['a page view', 400, ({ user }) => planOf(user), 0],
    ['a spend', 39, ({ user }) => spend(user), 1],
  ])('is back with what it had left after %s, and ends on its day', async (_, days, act, spentOfFree) => {
    const given = await givenTrial();
    const { world, user, trial, whileAhead } = given;
    await whileAhead(days, () => act(given));
    expect(await storedPlan(world, user)).toMatchObject({ planName: 'Free' });

    const { trialEndsAt, credits } = trial;
    expect(await planOf(user)).toMatchObject({ status: 'trialing', trialEndsAt });
    expect(await balances(user)).toMatchObject({ plan: credits.totalAvailable });
    await liveDays(world, TRIAL.days + 1);
    expect(await planOf(user)).toMatchObject({ planName: 'Free' });
    await spend(user, TIER_CREDITS.free - spentOfFree);
    expect(await balances(user)).toMatchObject({ plan: 0 });
    await liveDays(world, 31);
    expect(await balances(user)).toMatchObject({ plan: TIER_CREDITS.free });
    expect((await world.server.admin.audit()).mismatches).toEqual([]);
  });

  it('brings no second Free month when a clock that is behind has reopened it', async () => {
    const { world, user, whileAhead } = await givenTrial();
    await liveDays(world, TRIAL.days + 1);
    await spend(user, 5);
    await whileAhead(-3, () => planOf(user));
    expect(await balances(user)).toMatchObject({ plan: TIER_CREDITS.free - 5 });
  });
});

describe('a clock that is wrong', () => {
  it.each([
    ['a sync', ({ user }) => user.call('syncUserBilling')],
    ['a sweep', ({ world }) => world.server.sweep()],
    ['a page view', ({ user }) => planOf(user)],
    ['a spend', ({ user }) => spend(user)],
  ])('for %s changes nothing at the provider, and leaves the writer on Pro', async (_, act) => {
    const given = await givenOwnClock();
    const { world, user, customerId } = given;
    await given.whileAhead(39, () => act(given));

    expect(await planOf(user)).toMatchObject({ planId: 'pro', credits: { totalAvailable: 240 } });
    expect(await statusesAtProvider(world, customerId)).toEqual(['active']);
    await liveUntil(world, '2027-02-16');
    expect(await balances(user)).toMatchObject({ plan: 250 });
    expect(keptCents(world)).toEqual([1000, 1000]);
    expect(subjectsTo(world, user)).not.toContain(MAIL.ended);
  });

  it('is logged, and does not cut the grace of a failed renewal short', async () => {
    const { world, user, customerId, whileAhead } = await givenOwnClock();
    world.sandbox.failNextRenewal(customerId);
    await liveUntil(world, '2027-02-16');
    await whileAhead(39, () => user.call('syncUserBilling'));
    expect(await statusesAtProvider(world, customerId)).toEqual(['past_due']);
    expect(world.logged).toContainEqual(
      expect.objectContaining({ level: 'error', message: expect.stringContaining('clock') }),
    );
  });

  it('does not hold back the refills of the months that it skipped', async () => {
    const { world, user, whileAhead } = await givenOwnClock('pro-annual');
    await whileAhead(200, () => spend(user));
    await liveUntil(world, '2027-02-16');
    await spend(user, 5);
    await liveUntil(world, '2027-03-16');
    expect(await balances(user)).toMatchObject({ plan: 250 });
  });

  it.each([39, -39])('by %i days moves no refill in the sync of a writer who has never bought', async (days) => {
    const world = createWorld();
    const user = world.newUser();
    await planOf(user);
    await liveDays(world, 35);
    await spend(user, 5);
    const before = await planOf(user);
    const clock = { now: world.clock.now, billingNow: () => addDays(world.clock.now(), days) };
    await syncBilling({ ...world.ports, clock }, user.uid);
    expect((await planOf(user)).credits).toEqual(before.credits);
  });

  it('gives nothing back by being behind', async () => {
    const { world, user, subscriptionId, whileAhead } = await givenOwnClock();
    await liveDays(world, 3);
    world.sandbox.endInDashboard(subscriptionId);
    await liveDays(world, 40);
    await spend(user, 5);
    await whileAhead(-42, () => user.call('syncUserBilling'));
    expect(await planOf(user)).toMatchObject({ planId: 'free', credits: { totalAvailable: 10 } });
  });
});
