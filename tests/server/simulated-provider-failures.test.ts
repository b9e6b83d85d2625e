// Histories with the bank, the dashboard, a restore or a wrong clock that once broke a rule in the simulation, shrunk.
import { describe, expect, it } from 'vitest';
import { TEST_CARDS } from '#adapters/memory/payments/cards.ts';
import { addDays, DAY_MS, MINUTE_MS } from '#core/domain/calendar.ts';
import { createServer } from '#core/server/server.ts';
import { billingReports } from '#ports/collections.ts';
import { commandLine, createWorld } from '#tests/support/world.ts';
import { MAIL, refundable, reported } from './money-steps.ts';
import {
  backUp,
  balances,
  givenSubscriber,
  interceptor,
  liveDays,
  liveUntil,
  openCheckout,
  outage,
  planOf,
  storedPlan,
  subjectsTo,
  subscribe,
} from './steps.ts';

const openInvoice = (world) => world.sandbox.customers()[0].invoices.findLast(({ status }) => status === 'open').id;
const toldOfPayments = (world) =>
  world.logged.filter(({ level }) => level === 'error').map(({ details }) => details.paymentId);
const count = (subjects, wanted) => subjects.filter((subject) => subject === wanted).length;

describe('a payment that comes too late', () => {
  async function givenPaidAfterTheEnd() {
    const given = await givenSubscriber();
    const { world, customerId, subscriptionId } = given;
    world.sandbox.failNextRenewal(customerId);
    await liveUntil(world, '2027-02-16T00:00:00Z');
    world.sandbox.endInDashboard(subscriptionId);
    await liveDays(world, 1);
    world.sandbox.payInvoice(openInvoice(world));
    return { ...given, paymentId: world.sandbox.listCharges()[1].id };
  }

  it('is reported until it is refunded, if its subscription had ended', async () => {
    const { world, user, paymentId } = await givenPaidAfterTheEnd();
    await liveDays(world, 1);
    expect(await reported(world, user)).toEqual(['late-payment']);
    world.sandbox.refund(paymentId);
    await liveDays(world, 1);
    expect(await world.store.get(billingReports, user.uid)).toBeNull();
  });

  it('is logged if the account is deleted before any sync', async () => {
    const { world, user, paymentId } = await givenPaidAfterTheEnd();
    await user.call('deleteUserAccount', { confirm: true });
    expect(toldOfPayments(world)).toEqual([paymentId]);
  });

  it('is logged if it followed a deletion, and its refund is refused', async () => {
    const ports = interceptor();
    const { world, user } = await givenSubscriber({ wrap: ports.wrap });
    ports.once('payments', outage);
    await user.call('deleteUserAccount', { confirm: true });
    world.clock.set('2027-02-16T00:00:00Z');
    const { id } = world.sandbox.listCharges()[1];
    world.sandbox.refuseRefunds(id);
    await liveDays(world, 1);
    expect(toldOfPayments(world)).toContain(id);
  });

  async function givenChargedAfterCancelling(options = {}) {
    const given = await givenSubscriber(options);
    given.world.clock.set('2027-02-15T12:17:00Z');
    given.world.sandbox.cancelInPortal(given.subscriptionId);
    given.world.clock.set('2027-02-15T14:00:00Z');
    return given;
  }

  it('is reported if it followed a cancellation, and no sync came before the end', async () => {
    const { world, user } = await givenChargedAfterCancelling();
    await liveUntil(world, '2027-03-20T00:00:00Z');
    expect(await reported(world, user)).toEqual(['late-payment']);
  });

  it('buys no month once its refund is decided, although the writer renews', async () => {
    const ports = interceptor();
    const { world, user, subscriptionId } = await givenChargedAfterCancelling({ wrap: ports.wrap });
    ports.once('payments.endNow', outage);
    await expect(user.call('syncUserBilling')).rejects.toMatchObject({ code: 'unavailable' });
    world.sandbox.renewInPortal(subscriptionId);
    await liveDays(world, 1);
    expect(refundable(world)).toEqual([1000, 0]);
    expect(await planOf(user)).toMatchObject({ planId: 'free' });
  });
});

describe('two subscriptions', () => {
  it('are reported if both were paid for a month, and one is on hold by the first sync', async () => {
    const { world, user, customerId } = await givenSubscriber();
    world.sandbox.pauseCollection(world.sandbox.createSubscription(customerId), true);
    await liveUntil(world, '2027-02-25T00:00:00Z');
    expect(await reported(world, user)).toEqual(['paused', 'paid-twice']);
  });

  it('keep the older one’s past payments when the account is deleted with the younger in use', async () => {
    const { world, user, customerId, subscriptionId } = await givenSubscriber();
    world.sandbox.sendInvoices(subscriptionId);
    await liveUntil(world, '2027-02-25T00:00:00Z');
    world.sandbox.createSubscription(customerId);
    await liveDays(world, 1);
    world.sandbox.payInvoice(openInvoice(world));
    await user.call('deleteUserAccount', { confirm: true });
    expect(refundable(world)).toEqual([1000, 0, 1000]);
  });

  it('do not enter the first one’s purchase again when it takes over with a restarted cycle', async () => {
    const { world, user, customerId, subscriptionId } = await givenSubscriber();
    world.sandbox.pauseCollection(subscriptionId, true);
    await liveUntil(world, '2027-02-25T00:00:00Z');
    const secondId = world.sandbox.createSubscription(customerId);
    await liveDays(world, 1);
    world.sandbox.endInDashboard(secondId);
    await liveDays(world, 1);
    world.sandbox.pauseCollection(subscriptionId, false);
    world.sandbox.restartCycle(subscriptionId);
    expect((await user.call('syncUserBilling')).userSubscription).toMatchObject({
      stripeSubscriptionId: subscriptionId,
    });
  });

  it('leave paid a month that the ended one refilled, if the other’s renewal has failed', async () => {
    const { world, user, customerId, subscriptionId } = await givenSubscriber({}, 'pro-annual');
    world.sandbox.createSubscription(customerId);
    world.sandbox.endInDashboard(subscriptionId);
    world.sandbox.failNextRenewal(customerId);
    world.clock.set('2027-02-16T00:00:00Z');
    await user.call('syncUserBilling');
    expect(refundable(world)).toEqual([Math.round((10_000 * 28) / 365), 1000]);
  });
});

describe('a mail', () => {
  it('does not wait for a wrong clock’s time to come', async () => {
    const { world, user, subscriptionId } = await givenSubscriber();
    world.sandbox.endInDashboard(subscriptionId);
    const ahead = () => addDays(world.clock.now(), 39);
    await commandLine(createServer({ ...world.ports, clock: { now: ahead, billingNow: ahead } }))('resyncWriter', {
      uid: user.uid,
    });
    await world.server.deliverMail();
    expect(subjectsTo(world, user)).toContain(MAIL.ended);
  });

  async function givenAskedToConfirm() {
    const given = await givenSubscriber();
    given.world.sandbox.requireConfirmation(given.customerId);
    await liveUntil(given.world, '2027-02-16T00:00:00Z');
    return given;
  }

  it('asks to confirm the next renewal too, though no sync saw the last one paid', async () => {
    const { world, user } = await givenAskedToConfirm();
    world.sandbox.payInvoice(openInvoice(world), { confirm: true });
    world.sandbox.restartCycle(world.sandbox.customers()[0].subscriptions[0].id);
    await liveDays(world, 1);
    expect(count(subjectsTo(world, user), MAIL.confirm)).toBe(2);
  });

  it('asks again when a new card wants 3D Secure for the same renewal', async () => {
    const { world, user, customerId } = await givenAskedToConfirm();
    world.sandbox.payInvoice(openInvoice(world), { confirm: false });
    await liveDays(world, 1);
    world.sandbox.updateCard(customerId, TEST_CARDS.needsConfirmation);
    world.clock.advance(MINUTE_MS);
    await user.call('syncUserBilling');
    await world.server.deliverMail();
    expect(count(subjectsTo(world, user), MAIL.confirm)).toBe(2);
  });

  it('tells of the end of a subscription that was only ever seen on hold', async () => {
    const { world, user, customerId, subscriptionId } = await givenSubscriber();
    world.sandbox.endInDashboard(subscriptionId);
    await liveDays(world, 1);
    const secondId = world.sandbox.createSubscription(customerId);
    world.sandbox.pauseCollection(secondId, true);
    await liveUntil(world, '2027-03-01T00:00:00Z');
    world.sandbox.endInDashboard(secondId);
    await liveDays(world, 1);
    expect(count(subjectsTo(world, user), MAIL.ended)).toBe(2);
  });
});

describe('a checkout after a restore has lost the customer', () => {
  async function givenRestored() {
    const ports = interceptor();
    const world = createWorld({ wrap: ports.wrap });
    const user = world.newUser();
    const restore = backUp(world);
    const { customerId } = await subscribe(world, user);
    await restore();
    world.clock.advance(DAY_MS);
    return { world, user, ports, customerId };
  }

  it('makes no second customer when another call has found the first, and has yet to sync it', async () => {
    const { world, user, ports } = await givenRestored();
    ports.once('payments.findCustomersOf', async (proceed) => {
      ports.once('payments.fetchBilling', outage);
      await expect(world.admin('resyncWriter', { uid: user.uid })).rejects.toMatchObject({ code: 'unavailable' });
      return proceed();
    });
    await expect(openCheckout(user)).rejects.toMatchObject({ message: 'You already have a Pro subscription.' });
    expect(world.sandbox.customers()).toHaveLength(1);
  });

  it('is refused if that one has been deleted after a lost dispute', async () => {
    const { world, user, customerId } = await givenRestored();
    world.sandbox.closeDispute(world.sandbox.openDispute(world.sandbox.listCharges()[0].id), 'lost');
    world.sandbox.deleteCustomer(customerId);
    await expect(openCheckout(user)).rejects.toMatchObject({ code: 'permission-denied' });
  });

  it('makes a new customer if that one has been deleted', async () => {
    const { world, user, customerId } = await givenRestored();
    world.sandbox.deleteCustomer(customerId);
    expect((await subscribe(world, user)).customerId).not.toBe(customerId);
    expect(await planOf(user)).toMatchObject({ planId: 'pro' });
  });
});

it('verifying after buying Pro leaves the inbox its trial', async () => {
  const world = createWorld();
  const user = world.newUser({ verified: false });
  await subscribe(world, user);
  user.verifyEmail();
  await planOf(user);
  await user.call('deleteUserAccount', { confirm: true });
  expect(await balances(world.newUser({ email: user.email, verified: true }))).toEqual({ plan: 100, bonus: 0 });
});

it('an operator’s act that races a verified user’s first visit does not hold their Free credits back', async () => {
  const ports = interceptor();
  const world = createWorld({ wrap: ports.wrap });
  const user = world.newUser({ verified: true });
  ports.once('store.transact', async (proceed) => (await planOf(user), proceed()));
  await world.admin('resyncWriter', { uid: user.uid });
  expect((await storedPlan(world, user)).freeCredits).toBe('given');
});
