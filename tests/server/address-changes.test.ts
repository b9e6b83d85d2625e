import { describe, expect, it } from 'vitest';
import { MINUTE_MS } from '#core/domain/calendar.ts';
import { users } from '#ports/collections.ts';
import { createWorld, sweepLater } from '#tests/support/world.ts';
import { ARRIVED, askFor, confirm, inboxOf, LINK, move, NEW, TOLD } from './address-steps.ts';
import { MAIL } from './money-steps.ts';
import {
  givenSubscriber,
  interceptor,
  liveDays,
  loseAnswer,
  openCheckout,
  outage,
  planOf,
  put,
  subscribe,
} from './steps.ts';

const DELETED = 'Your Cold Open account has been deleted';

const emailAtProvider = (world, customerId) => world.sandbox.customer(customerId).email;

const textOf = (world, email, subject) => world.mailbox.list(email).find((mail) => mail.subject === subject).text;

/** Has had the welcome. */
async function givenCustomer() {
  const ports = interceptor();
  const given = await givenSubscriber({ wrap: ports.wrap });
  await put(given.world, 'users', given.user.uid, { email: given.user.email, name: 'Mara Voss' });
  await given.world.server.sweep();
  return { ...given, ports };
}

async function expectFollowed({ world, user, customerId }, toNew = [LINK, ARRIVED]) {
  expect(inboxOf(world, user.email)).toEqual([MAIL.welcome, TOLD]);
  expect(inboxOf(world, NEW)).toEqual(toNew);
  expect(emailAtProvider(world, customerId)).toBe(NEW);
  expect(await world.store.get(users, user.uid)).toMatchObject({ email: NEW, name: 'Mara Voss' });
  const naming = Object.entries(world.store.dump()).filter(([, data]) => JSON.stringify(data).includes(user.email));
  expect(naming.map(([path]) => path)).toEqual([`former_addresses/${user.uid}-1`]);
}

/** The server stops for good as soon as the sign-in service has the new address. */
async function crashWhileMoving({ world, user, ports }) {
  const code = await askFor(world, user);
  await new Promise((crashed) => {
    ports.once('identity.changeEmail', (proceed) => proceed().then(() => new Promise(() => crashed(null))));
    void confirm(world, code);
  });
}

describe('a new address', () => {
  it('is followed by the profile, the customer and later mail, and the old one is told once', async () => {
    const given = await givenCustomer();
    const { world, user, subscriptionId } = given;
    await move(world, user);
    await world.server.deliverMail();
    await expectFollowed(given);
    await user.call('cancelUserSubscription', { subscriptionId });
    await liveDays(world, 2);
    await expectFollowed(given, [LINK, ARRIVED, 'Your Cold Open Pro subscription is canceled']);
  });

  it('learns the renewal terms that went to a mistyped one, whose owner does not learn it', async () => {
    const { world, user } = await givenCustomer();
    await move(world, user);
    await sweepLater(world);
    expect(textOf(world, NEW, ARRIVED)).toMatch(/renews automatically on February 15, 2027[^]*You can cancel online/);
    expect(textOf(world, user.email, TOLD)).toContain('now uses m***@example.org');
    expect(await planOf(user)).toMatchObject({ planId: 'pro', status: 'active', trialEndsAt: null });
  });

  it('is asked for a failed renewal, and hears how it ends', async () => {
    const { world, user, customerId } = await givenCustomer();
    world.sandbox.failNextRenewal(customerId);
    await liveDays(world, 33);
    await move(world, user);
    await liveDays(world, 10);
    expect(inboxOf(world, user.email)).toEqual([MAIL.welcome, 'Your Cold Open Pro payment failed', TOLD]);
    expect(inboxOf(world, NEW)).toEqual([LINK, ARRIVED, 'Your Cold Open Pro subscription has ended']);
    expect(textOf(world, NEW, ARRIVED)).toMatch(/renewal of \$10.00. You keep Pro until February 22[^]*profile\/pay/);
  });

  it('is followed when it was set outside the product, at the next renewal or in Settings', async () => {
    for (const notice of [({ world }) => liveDays(world, 31), ({ user }) => user.call('getEmailChange')]) {
      const given = await givenCustomer();
      await given.world.ports.identity.changeEmail(given.user.uid, NEW);
      await notice(given);
      await sweepLater(given.world);
      await expectFollowed(given, [ARRIVED]);
    }
  });

  it('is noticed by the sweep, for a writer who buys nothing', async () => {
    const world = createWorld();
    const user = world.newUser();
    await planOf(user);
    await world.ports.identity.changeEmail(user.uid, NEW);
    await liveDays(world, 32);
    expect([inboxOf(world, user.email), inboxOf(world, NEW)]).toEqual([[TOLD], [ARRIVED]]);
  });

  it('can be set by the operator, for an account from before addresses were recorded', async () => {
    const given = await givenCustomer();
    const { world, user } = given;
    const { address: _, ...older } = world.store.dump()[`bookkeeping/${user.uid}`];
    await put(world, 'bookkeeping', user.uid, older);
    await world.admin('changeAddress', { uid: user.uid, email: NEW });
    await sweepLater(world);
    await expectFollowed(given, [ARRIVED]);
  });
});

describe('trials', () => {
  const statusOf = async (user) => (await planOf(user)).status;

  it('go on unchanged, remind the new address, and use up both inboxes', async () => {
    const world = createWorld();
    const user = world.newUser({ verified: true });
    const { trialEndsAt } = await planOf(user);
    await liveDays(world, 5);
    await move(world, user);
    expect(await planOf(user)).toMatchObject({ status: 'trialing', trialEndsAt });
    await liveDays(world, 10);
    expect(inboxOf(world, user.email)).toEqual([TOLD]);
    expect(inboxOf(world, NEW)).toEqual([LINK, ARRIVED, 'Your Cold Open Pro trial ends soon']);

    await move(world, user, 'third@example.org');
    const others = [user.email, NEW, 'third+again@example.org'].map((email) =>
      world.newUser({ email, verified: true }),
    );
    for (const writer of [user, ...others]) expect(await planOf(writer)).toMatchObject({ planId: 'free' });
  });

  it('start for an address that is mended, unless its inbox has had one', async () => {
    const world = createWorld();
    const [first, second] = [world.newUser(), world.newUser()];
    await move(world, first);
    expect(await statusOf(first)).toBe('trialing');
    await move(world, second, NEW.replace('@', '+2@'));
    expect(await statusOf(second)).toBe('active');
  });
});

describe('the sweep finishes a change', () => {
  it('after a crash', async () => {
    const given = await givenCustomer();
    await crashWhileMoving(given);
    expect(emailAtProvider(given.world, given.customerId)).toBe(given.user.email);
    await sweepLater(given.world);
    await expectFollowed(given);
  });

  it('after an outage of the provider, which holds up neither the writer nor the mail', async () => {
    const given = await givenCustomer();
    const { world, user, ports } = given;
    const recover = ports.on('payments', outage);
    expect(await move(world, user)).toMatchObject({ status: 'changed' });
    await liveDays(world, 2);
    expect(inboxOf(world, user.email)).toContain(TOLD);
    recover();
    await sweepLater(world);
    await expectFollowed(given);
    ports.calls.length = 0;
    await sweepLater(world);
    expect(ports.calls).not.toContain('payments.setCustomerEmail');
  });

  it('for a customer that was made with the old address and is found later', async () => {
    const ports = interceptor();
    const world = createWorld({ wrap: ports.wrap });
    const user = world.newUser();
    ports.once('payments.createCustomer', loseAnswer);
    await expect(openCheckout(user)).rejects.toThrow('down');
    await move(world, user);
    await sweepLater(world);
    const { customerId } = await subscribe(world, user);
    await sweepLater(world);
    expect(emailAtProvider(world, customerId)).toBe(NEW);
  });

  it('and a second change before that still tells each address', async () => {
    const given = await givenCustomer();
    const { world, user } = given;
    await crashWhileMoving(given);
    world.clock.advance(2 * MINUTE_MS);
    await move(world, user, 'third@example.org');
    await sweepLater(world);
    expect([inboxOf(world, user.email), inboxOf(world, NEW)]).toEqual([
      [MAIL.welcome, TOLD],
      [LINK, TOLD],
    ]);
  });
});

describe('deleting the account', () => {
  async function expectForgotten({ world, user }) {
    await liveDays(world, 3);
    const left = Object.entries(world.store.dump()).filter(([path]) => !path.startsWith('consents/'));
    for (const trace of [user.uid, user.email, NEW]) expect(JSON.stringify(left)).not.toContain(trace);
  }

  it('calls a pending change off, and is confirmed to the old address', async () => {
    const given = await givenCustomer();
    const { world, user } = given;
    const code = await askFor(world, user);
    await user.call('deleteUserAccount', { confirm: true });
    expect(await confirm(world, code)).toEqual({ status: 'void' });
    await expectForgotten(given);
    expect([inboxOf(world, user.email), inboxOf(world, NEW)]).toEqual([[MAIL.welcome, DELETED], [LINK]]);
  });

  it.each([
    [
      'the account is removed',
      'store.page',
      [
        [MAIL.welcome, TOLD],
        [LINK, DELETED],
      ],
    ],
    ['the confirmation is held', 'identity.remove', [[MAIL.welcome, DELETED], [LINK]]],
  ])('tells the old address, if a change lands once %s', async (_, step, inboxes) => {
    const given = await givenCustomer();
    const { world, user, ports } = given;
    const code = await askFor(world, user);
    ports.once('identity.changeEmail', async (change) => {
      ports.once(step, (proceed) => change().then(proceed));
      await user.call('deleteUserAccount', { confirm: true });
    });
    await confirm(world, code);

    await expectForgotten(given);
    expect([inboxOf(world, user.email).toSorted(), inboxOf(world, NEW)]).toEqual([inboxes[0].toSorted(), inboxes[1]]);
  });

  it('tells the old address once, if a change lands between two runs', async () => {
    const given = await givenCustomer();
    const { world, user, ports } = given;
    const code = await askFor(world, user);
    const recover = ports.on('identity.remove', outage);
    ports.once('identity.changeEmail', (change) => user.call('deleteUserAccount', { confirm: true }).then(change));
    await confirm(world, code);
    await liveDays(world, 2);
    recover();

    await expectForgotten(given);
    expect([inboxOf(world, user.email), inboxOf(world, NEW)]).toEqual([
      [MAIL.welcome, TOLD],
      [LINK, DELETED],
    ]);
  });

  it.each([
    ['a change', ({ world, user }) => move(world, user)],
    ['a change that was cut short', crashWhileMoving],
  ])('right after %s still tells the old address, and leaves the new one no trial', async (_, change) => {
    const given = await givenCustomer();
    const { world, user } = given;
    await change(given);
    await user.call('deleteUserAccount', { confirm: true });
    await expectForgotten(given);
    expect([inboxOf(world, user.email), inboxOf(world, NEW)]).toEqual([
      [MAIL.welcome, TOLD],
      [LINK, DELETED],
    ]);
    expect(await planOf(world.newUser({ email: NEW, verified: true }))).toMatchObject({ planId: 'free' });
  });
});
