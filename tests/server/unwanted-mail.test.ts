import { describe, expect, it } from 'vitest';
import { DAY_MS } from '#core/domain/calendar.ts';
import { createWorld, sweepLater } from '#tests/support/world.ts';
import { askFor, describeLink, move } from './address-steps.ts';
import { addDevice } from './device-steps.ts';
import { interceptor, liveDays, outage, planOf, subscribe } from './steps.ts';

const STRANGER = 'nell@example.com';
const LURE = 'Your card was charged. Open https://lure.example';

const squat = (world, email = STRANGER) => world.newUser({ email, verified: false });
const allMail = (world) => world.mailbox.list().filter(({ to }) => to.startsWith('nell'));

describe('an unverified address', () => {
  it('is sent no name of a device, and five notices a day for all its spellings', async () => {
    const world = createWorld();
    for (const tag of ['', '+1', '+2']) {
      const user = squat(world, `nell${tag}@example.com`);
      for (let count = 0; count < 10; count++) await addDevice(world, user, { name: LURE });
    }
    await liveDays(world, 3);
    expect(allMail(world)).toHaveLength(5);
    expect(JSON.stringify(allMail(world))).not.toMatch(/lure|charged/);
    expect(world.logged.filter(({ level }) => level === 'error')).toEqual([]);
  });

  it('is not sent the domain that its account has moved to', async () => {
    const world = createWorld();
    await move(world, squat(world), 'a@your-card-was-charged.example');
    await sweepLater(world);
    expect(allMail(world)).toMatchObject([{ text: expect.not.stringContaining('charged') }]);
  });

  it('gets all that a payment demands, twenty a day', async () => {
    const world = createWorld();
    const user = squat(world);
    const { subscriptionId } = await subscribe(world, user);
    await world.server.deliverMail();
    const forPurchase = allMail(world).length;
    for (let round = 0; round < 15; round++) {
      await user.call('cancelUserSubscription', { subscriptionId });
      await user.call('reactivateUserSubscription', { subscriptionId });
    }
    await world.server.deliverMail();
    expect(allMail(world)).toHaveLength(20);
    await liveDays(world, 1);
    expect(allMail(world)).toHaveLength(forPurchase + 30);
  });

  it('does not lose a notice to its own failed tries', async () => {
    const ports = interceptor();
    const world = createWorld({ wrap: ports.wrap });
    await addDevice(world, squat(world));
    const mend = ports.on('mail', outage);
    for (let tries = 0; tries < 8; tries++) {
      world.clock.advance(DAY_MS / 24);
      await world.server.deliverMail();
    }
    mend();
    await liveDays(world, 1);
    expect(allMail(world)).toHaveLength(1);
  });
});

it('a stranger cannot use up the notices of a verified address, which name the device', async () => {
  const world = createWorld();
  const [owner, stranger] = [world.newUser({ email: STRANGER }), squat(world, 'nell+1@example.com')];
  for (let count = 0; count < 6; count++) await addDevice(world, stranger);
  await world.server.deliverMail();
  await addDevice(world, owner, { name: 'Writing room' });
  await world.server.deliverMail();
  expect(world.mailbox.list(STRANGER)).toMatchObject([{ text: expect.stringContaining('Writing room') }]);
});

describe('asking for a third party’s address', () => {
  it('mails its inbox five links a day, from however many accounts', async () => {
    const world = createWorld();
    const ask = (tag) => askFor(world, world.newUser({ verified: false }), `nell+${tag}@example.com`);
    for (const tag of [1, 2, 3, 4, 5]) await ask(tag);
    await expect(ask(6)).rejects.toMatchObject({ code: 'resource-exhausted', reason: 'rate-limited' });
    expect(allMail(world)).toHaveLength(5);
    await liveDays(world, 1);
    expect(Object.keys(world.store.dump()).filter((path) => path.startsWith('mail_counts/'))).toEqual([]);
    await ask(7);
  });

  it('tells only the address’s owner that it has an account', async () => {
    const world = createWorld();
    await planOf(world.newUser({ email: STRANGER }));
    const code = await askFor(world, world.newUser({ verified: false }), STRANGER);
    expect(await describeLink(world, code)).toMatchObject({ status: 'taken' });
  });
});
