import { describe, expect, it } from 'vitest';
import { DAY_MS, HOUR_MS } from '#core/domain/calendar.ts';
import { billingReports, inboxes } from '#ports/collections.ts';
import { createWorld } from '#tests/support/world.ts';
import { hear, keptCents, lastCharge, MAIL, mailText, reported, statusesAtProvider } from './money-steps.ts';
import {
  balances,
  buyPack,
  givenSubscriber,
  interceptor,
  liveDays,
  loseAnswer,
  openCheckout,
  openPackCheckout,
  outage,
  planOf,
  storedBookkeeping,
  subjectsTo,
  subscribe,
} from './steps.ts';

const BLOCKED = { code: 'permission-denied', message: expect.stringContaining('support@coldopen.example') };

async function givenDispute() {
  const given = await givenSubscriber({}, 'pro-annual');
  await liveDays(given.world, 3);
  const disputeId = given.world.sandbox.openDispute(lastCharge(given.world).id);
  await hear(given.world);
  return { ...given, disputeId };
}

describe('a dispute of a payment for Pro', () => {
  it('ends Pro Annual at once when it is lost, blocks purchases, and is not counted as revenue', async () => {
    const { world, user, customerId, disputeId } = await givenDispute();
    world.sandbox.closeDispute(disputeId, 'lost');
    await hear(world);

    expect(await planOf(user)).toMatchObject({ planId: 'free', credits: { totalAvailable: 15 } });
    expect(await statusesAtProvider(world, customerId)).toEqual(['ended']);
    await expect(openCheckout(user)).rejects.toMatchObject(BLOCKED);
    expect(await world.server.admin.stats()).toMatchObject({
      monthlyRecurringCents: 0,
      subscribers: { total: 0 },
    });
    expect(await reported(world, user)).toEqual(['dispute-lost']);
    await liveDays(world, 2);
    expect(subjectsTo(world, user)).toEqual([MAIL.welcome, MAIL.ended]);
    expect(mailText(world, user, MAIL.ended)).toContain('To subscribe again, please write to support@coldopen.example');
    expect(keptCents(world)).toEqual([10_000]);
  });

  it('ends nothing while it is open or when it is won, and is reported until then', async () => {
    const { world, user, disputeId } = await givenDispute();
    expect(await planOf(user)).toMatchObject({ planId: 'pro' });
    expect(await reported(world, user)).toEqual(['dispute-open']);
    world.sandbox.closeDispute(disputeId, 'won');
    await hear(world);
    await buyPack(world, user);
    expect(await balances(user)).toEqual({ plan: 250, bonus: 100 });
    expect(await reported(world, user)).toEqual([]);
  });
});

describe('a lost dispute of a pack', () => {
  it('leaves Pro, and blocks the next pack', async () => {
    const { world, user } = await givenSubscriber();
    world.sandbox.closeDispute(world.sandbox.openDispute(await buyPack(world, user)), 'lost');
    await expect(openPackCheckout(user)).rejects.toMatchObject(BLOCKED);
    expect(await balances(user)).toEqual({ plan: 250, bonus: 0 });
  });
});

describe('a lost dispute that is won on appeal', () => {
  const mayBuy = async (user) => (await user.call('getUserSubscriptions')).offers.buyPro.offered;

  async function givenLost() {
    const given = await givenSubscriber();
    const { world, user } = given;
    const lose = (id) => {
      const disputeId = world.sandbox.openDispute(id);
      world.sandbox.closeDispute(disputeId, 'lost');
      return disputeId;
    };
    const proId = lastCharge(world).id;
    const disputeIds = [lose(await buyPack(world, user)), lose(proId)];
    await hear(world);
    return { ...given, disputeIds };
  }

  it('restores a pack’s credits, and lifts the block once no other is lost', async () => {
    const { world, user, disputeIds } = await givenLost();
    world.sandbox.closeDispute(disputeIds[0], 'won');
    await hear(world);
    expect([await mayBuy(user), (await balances(user)).bonus]).toEqual([false, 100]);
    world.sandbox.closeDispute(disputeIds[1], 'won');
    await hear(world);
    expect([await mayBuy(user), await reported(world, user)]).toEqual([true, []]);
    expect(world.sandbox.payCheckout(await openCheckout(user))).toBe('paid');
  });

  it.each([
    ['a checkout', (_, heir) => openCheckout(heir)],
    [
      'the sweep after a visit',
      async (world, heir) => {
        world.clock.advance(HOUR_MS);
        await mayBuy(heir);
        await world.server.sweep();
      },
    ],
    ['the sweep within a month', (world) => liveDays(world, 32)],
  ])('lifts the block that a deleted account has left to its inbox, at %s', async (_, act) => {
    const { world, user, disputeIds } = await givenLost();
    await user.call('deleteUserAccount', { confirm: true });
    const heir = world.newUser({ email: user.email });
    await expect(openCheckout(heir)).rejects.toMatchObject(BLOCKED);
    for (const id of disputeIds) world.sandbox.closeDispute(id, 'won');
    await act(world, heir);
    expect(await mayBuy(heir)).toBe(true);
  });

  it('follows, after a visit, a lift that was made on another account of the inbox', async () => {
    const { world, user } = await givenLost();
    const other = world.newUser({ email: user.email.replace('@', '+2@') });
    await expect(openCheckout(other)).rejects.toMatchObject(BLOCKED);
    await world.admin('unblockWriter', { uid: other.uid });
    world.clock.advance(2 * HOUR_MS);
    await mayBuy(user);
    await world.server.sweep();
    expect(await mayBuy(user)).toBe(true);
  });
});

describe('a report', () => {
  it('is logged once, and keeps the date on which it was found', async () => {
    const { world, user } = await givenDispute();
    const since = world.clock.now();
    await liveDays(world, 1);
    await user.call('syncUserBilling');
    expect((await world.store.get(billingReports, user.uid)).items).toMatchObject([{ since }]);
    expect(world.logged.filter(({ details }) => details?.kind === 'dispute-open')).toHaveLength(1);
  });

  it('is exported with the user’s data, and deleted with it', async () => {
    const { world, user, disputeId } = await givenDispute();
    world.sandbox.closeDispute(disputeId, 'lost');
    await hear(world);
    expect((await user.call('exportUserData')).records.billingReport).toMatchObject({
      items: [{ subjectId: disputeId }],
    });
    await user.call('deleteUserAccount', { confirm: true });
    expect(await world.store.get(billingReports, user.uid)).toBeNull();
    expect(await storedBookkeeping(world, user)).toMatchObject({ lostDisputeIds: [], settledIds: [] });
  });
});

describe('a dispute that is lost after its account was deleted', () => {
  const leave = (user) => user.call('deleteUserAccount', { confirm: true });
  const leftPayments = async ({ store }) =>
    (await store.page(inboxes, { limit: 10 })).flatMap(({ data }) => data.formerPayments ?? []);

  async function givenDeleted(before = (_given) => {}) {
    const ports = interceptor();
    const given = { ...(await givenSubscriber({ wrap: ports.wrap })), ports };
    const { world, user } = given;
    const paymentId = lastCharge(world).id;
    await before({ ...given, paymentId });
    await leave(user);
    await liveDays(world, 3);
    const signUp = (verified = true) => world.newUser({ email: user.email.replace('@', '+again@'), verified });
    const lose = (id = world.sandbox.openDispute(paymentId)) => (world.sandbox.closeDispute(id, 'lost'), id);
    return { ...given, paymentId, signUp, lose };
  }

  it('blocks the inbox’s next account with no webhook, and the one after that, until the operator lifts it', async () => {
    const { world, signUp, lose } = await givenDeleted();
    const disputeId = lose();
    const second = signUp();
    await expect(openCheckout(second)).rejects.toMatchObject(BLOCKED);
    await leave(second);
    const third = signUp();
    await expect(openCheckout(third)).rejects.toMatchObject(BLOCKED);

    expect(await world.admin('unblockWriter', { uid: third.uid })).toMatchObject({ lifted: [disputeId] });
    expect(await openCheckout(third)).toBeTruthy();
    expect(await leftPayments(world)).toEqual([]);
  });

  it('blocks an account that was opened in between, until an appeal is won', async () => {
    const { world, signUp, lose } = await givenDeleted();
    const next = signUp();
    expect(await openCheckout(next)).toBeTruthy();
    const disputeId = lose();
    await hear(world);
    await expect(openCheckout(next)).rejects.toMatchObject(BLOCKED);
    world.sandbox.closeDispute(disputeId, 'won');
    expect(await openCheckout(next)).toBeTruthy();
  });

  it('counts after a deletion that was cut short, and nothing is sold while the provider cannot tell', async () => {
    const { ports, signUp, lose } = await givenDeleted(({ ports }) =>
      ports.once('payments.deleteCustomer', loseAnswer),
    );
    lose();
    const next = signUp();
    ports.once('payments.listDisputes', outage);
    await expect(openCheckout(next)).rejects.toMatchObject({ code: 'unavailable' });
    await expect(openCheckout(next)).rejects.toMatchObject(BLOCKED);
  });

  it('of an unverified account blocks others like it, and not the inbox’s owner', async () => {
    const world = createWorld();
    const signUp = (tag, verified) => world.newUser({ email: `nell${tag}@example.com`, verified });
    const stranger = signUp('+1', false);
    await subscribe(world, stranger);
    await leave(stranger);
    world.sandbox.closeDispute(world.sandbox.openDispute(lastCharge(world).id), 'lost');
    await expect(openCheckout(signUp('+2', false))).rejects.toMatchObject(BLOCKED);
    expect(await openCheckout(signUp('', true))).toBeTruthy();
  });

  it('is looked for by the payment’s id alone, for as long as one can come or is open', async () => {
    const { world, user, signUp, paymentId } = await givenDeleted();
    expect(await leftPayments(world)).toEqual([{ id: paymentId, disputableUntil: expect.any(Date), verified: true }]);
    expect(JSON.stringify(await world.store.page(inboxes, { limit: 10 }))).not.toContain(user.uid);
    const disputeId = world.sandbox.openDispute(paymentId);
    world.clock.advance(540 * DAY_MS);
    const next = signUp();
    await next.call('syncUserBilling');
    expect(await leftPayments(world)).toHaveLength(1);
    world.sandbox.closeDispute(disputeId, 'won');
    await next.call('syncUserBilling');
    expect(await leftPayments(world)).toEqual([]);
  });
});
