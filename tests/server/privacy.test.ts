import { describe, expect, it } from 'vitest';
import { untyped } from '#ports/collections.ts';
import { HOUR_MS, MINUTE_MS } from '#core/domain/calendar.ts';
import { createWorld } from '#tests/support/world.ts';
import { exportWriter } from '#core/client/console/take-action.ts';
import { deleteWriter } from '#core/server/privacy/delete-writer.ts';
import {
  balances,
  buyPack,
  interceptor,
  liveDays,
  loseAnswer,
  openCheckout,
  openPackCheckout,
  outage,
  put,
  spend,
  subjectsTo,
  subscribe,
} from './steps.ts';

const collectionsInUse = (world) =>
  [...new Set(Object.keys(world.store.dump()).map((path) => path.split('/')[0]))].toSorted();

async function givenBusyUser(options = {}) {
  const world = createWorld(options);
  const user = world.newUser({ verified: true });
  const now = world.clock.now();
  await subscribe(world, user);
  await buyPack(world, user);
  await spend(user, 3);
  await put(world, 'users', user.uid, { uid: user.uid, name: 'Mara' });
  await put(world, 'mailing_list', 'entry', { email: user.email, createdAt: now, source: '/', params: '' });
  const attempt = { status: 'completed', customToken: 'secret-token', approvedBy: user.uid, completedAt: now };
  await put(world, 'auth_attempts', 'secret-session-id-0123456789', attempt);
  return { world, user };
}

describe('exporting', () => {
  it('gives every record, and nothing that works as a password', async () => {
    const { user } = await givenBusyUser();
    const exported = await user.call('exportUserData');
    expect(exported.records).toMatchObject({
      identity: { email: user.email },
      profile: { name: 'Mara' },
      subscription: { planId: 'pro' },
      consents: [{ pricingId: 'pro-monthly' }],
      mail: [{}, {}],
      waitlist: [{ email: user.email }],
      trial: { claimedAt: '2027-01-15T12:00:00.000Z' },
      desktopSignIns: [{ status: 'completed' }],
    });
    expect(JSON.stringify(exported)).not.toContain('secret-');
  });

  it('pages through a long history, as the operator’s export does', async () => {
    const world = createWorld();
    const user = world.newUser();
    await user.call('getUserSubscriptions');
    await world.admin('grantCredits', { uid: user.uid, credits: 500, note: 'Test', requestId: 'the-grant' });
    await spend(user, 450);
    const first = await user.call('exportUserData');
    const second = await user.call('exportUserData', { cursor: first.cursor });
    const ids = [...first.creditHistory, ...second.creditHistory].map(({ id }) => id);
    expect(new Set(ids).size).toBe(452);
    expect(second).toMatchObject({ records: null, cursor: null });
    expect(JSON.parse(await exportWriter(world.admin, user.uid)).creditHistory.map(({ id }) => id)).toEqual(ids);
  });

  it('keeps an address’s waitlist entry from someone who has not verified it', async () => {
    const world = createWorld();
    const user = world.newUser({ verified: false });
    await put(world, 'mailing_list', 'entry', { email: user.email, createdAt: new Date(), source: '/', params: '' });
    expect((await user.call('exportUserData')).records).toMatchObject({ waitlist: [] });
  });
});

describe('deleting an account', () => {
  const confirmations = (world, user) => subjectsTo(world, user).filter((subject) => subject.endsWith('been deleted'));

  async function expectGone(world, user) {
    await liveDays(world, 40);
    expect(collectionsInUse(world)).toEqual(['carry_overs', 'consents', 'figures', 'health', 'sweep', 'trial_claims']);
    expect(JSON.stringify(world.store.dump())).not.toContain(user.email);
    expect(JSON.stringify(await world.store.page(untyped('health'), { limit: 10 }))).not.toContain(user.uid);
    expect(await world.ports.identity.findByUid(user.uid)).toBeNull();
    expect(world.sandbox.listCharges().map(({ amountCents }) => amountCents)).toEqual([1000, 499]);
    expect(confirmations(world, user)).toHaveLength(1);
  }

  it('leaves only the consent and the trial’s hash, and late webhooks bring nothing back', async () => {
    const { world, user } = await givenBusyUser();
    await user.call('deleteUserAccount', { confirm: true });
    await world.deliverWebhooks();
    expect(collectionsInUse(world)).toEqual([
      'bookkeeping',
      'carry_overs',
      'consents',
      'figure_queue',
      'health',
      'mail',
      'trial_claims',
    ]);
    await put(world, 'users', user.uid, { name: 'Written by a token that has not expired yet' });
    await expectGone(world, user);
  });

  it.each(['payments.fetchBilling', 'payments.deleteCustomer', 'store.page', 'store.matching', 'identity.remove'])(
    'is finished by the sweep when it is cut short at %s',
    async (call) => {
      for (const fault of [outage, loseAnswer]) {
        const ports = interceptor();
        const { world, user } = await givenBusyUser({ wrap: ports.wrap });
        ports.once(call, fault);
        const { message } = await user.call('deleteUserAccount', { confirm: true });
        expect(message).toContain('is being deleted');
        await expectGone(world, user);
      }
    },
  );

  it('is confirmed when the operator does it, and forgets the address as soon as the mail is sent', async () => {
    const { world, user } = await givenBusyUser();
    await deleteWriter(world.ports)(user.uid);
    await world.server.sweep();
    expect(confirmations(world, user)).toHaveLength(1);
    expect(JSON.stringify(world.store.dump())).not.toContain(user.email);
    await expectGone(world, user);
  });

  it.each(['identity.remove', 'mail.send'])('is confirmed only once %s works again, days later', async (call) => {
    const ports = interceptor();
    const { world, user } = await givenBusyUser({ wrap: ports.wrap });
    const mend = ports.on(call, outage);
    await user.call('deleteUserAccount', { confirm: true });
    await liveDays(world, 3);
    expect(confirmations(world, user)).toEqual([]);
    mend();
    await expectGone(world, user);
  });

  it('leaves the waitlist entry of an address that it never verified, and does not alarm its owner', async () => {
    const world = createWorld();
    const user = world.newUser({ verified: false });
    await put(world, 'mailing_list', 'entry', { email: user.email, createdAt: new Date(), source: '/', params: '' });
    await user.call('deleteUserAccount', { confirm: true });
    await liveDays(world, 2);
    expect(world.store.dump()['mailing_list/entry']).toMatchObject({ email: user.email });
    expect(world.mailbox.list(user.email)[0].text).toContain('someone else signed up with it');
  });

  it('sells nothing once it has begun', async () => {
    const ports = interceptor();
    const world = createWorld({ wrap: ports.wrap });
    const user = world.newUser();
    ports.once('payments.createCustomer', async (proceed) => {
      await user.call('deleteUserAccount', { confirm: true });
      return proceed();
    });
    await expect(openCheckout(user)).rejects.toMatchObject({ code: 'permission-denied' });
    expect(world.sandbox.customers()).toMatchObject([{ deleted: true }]);
  });

  it.for([
    ['paid', [0, 1]],
    ['failed', [0]],
  ])('waits for a pending payment that ends as %s, keeps none of it, and then forgets', async ([outcome, shares]) => {
    const ports = interceptor();
    const world = createWorld({ wrap: ports.wrap });
    const user = world.newUser();
    const { customerId } = await subscribe(world, user);
    const sessionId = await openPackCheckout(user);
    ports.once('payments.listOpenCheckouts', outage);
    await user.call('deleteUserAccount', { confirm: true });
    world.clock.advance(MINUTE_MS);
    world.sandbox.payCheckout(sessionId, { settleLater: true });
    await liveDays(world, 5);
    expect(world.sandbox.customers()).toMatchObject([{ deleted: true }]);

    world.sandbox.settleCheckout(sessionId, outcome);
    await liveDays(world, 2);
    const { payments } = await world.ports.payments.fetchBilling(customerId);
    expect(payments.map(({ amountCents, refundedCents }) => refundedCents / amountCents)).toEqual(shares);
    expect(collectionsInUse(world)).not.toContain('bookkeeping');
  });

  it('gives the same address no second trial', async () => {
    const { world, user } = await givenBusyUser();
    await user.call('deleteUserAccount', { confirm: true });
    world.clock.advance(HOUR_MS);
    expect(await balances(world.newUser({ email: user.email, verified: true }))).toEqual({ plan: 15, bonus: 0 });
  });

  it('needs a fresh sign-in', async () => {
    const { world, user } = await givenBusyUser();
    const stale = user.idToken();
    world.clock.advance(6 * MINUTE_MS);
    const before = world.store.dump();
    await expect(world.dispatch('deleteUserAccount', stale, { confirm: true })).rejects.toMatchObject({
      code: 'permission-denied',
      reason: 'sign-in-again',
    });
    expect(world.store.dump()).toEqual(before);
  });
});
