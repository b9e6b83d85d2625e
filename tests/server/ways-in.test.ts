import { describe, expect, it } from 'vitest';
import { memoryTokens } from '#adapters/memory/module.ts';
import { createWorld, sweepLater } from '#tests/support/world.ts';
import { move, NEW } from './address-steps.ts';
import { addDevice, outcomeOf } from './device-steps.ts';
import { interceptor, outage, planOf } from './steps.ts';

const NELL = 'nell@example.com';
const OTHER = 'other@example.org';
const PASSWORD = 'a good password';
const REMOVED = { code: 'unauthenticated', reason: 'methods-removed' };

/** A browser whose popups choose the account with this address. */
function browser(world, email = NELL) {
  const client = world.newClient({ chooseAccount: async () => ({ email, name: '' }) });
  const call = (name, request = null) => client.billing.call(name, request);
  return { auth: client.auth, call, visit: () => call('getUserSubscriptions') };
}

const latestCode = (world, email = NELL) => /oobCode=(\w+)/.exec(world.mailbox.list(email)[0].text)[1];
const methodsOf = async (world, uid) => (await world.ports.identity.findByUid(uid)).providerIds;

async function resetPassword(world, auth, email = NELL) {
  await auth.sendPasswordReset(email);
  await auth.resetPassword(latestCode(world, email), 'the owner’s own');
}

async function givenSquatter({ visits = true, ...options } = {}) {
  const world = createWorld(options);
  const squatter = browser(world, OTHER);
  const { uid } = await squatter.auth.createAccount(NELL, PASSWORD);
  await squatter.auth.linkProvider('apple.com');
  await squatter.auth.sendVerificationMail();
  if (visits) await squatter.visit();
  return { world, squatter, uid, owner: browser(world) };
}

describe('when the owner of an address arrives', () => {
  it.each([true, false])('with Google, whoever linked Apple is out (had visited: %s)', async (visits) => {
    const { world, squatter, uid, owner } = await givenSquatter({ visits });
    await owner.auth.signInWithProvider('google.com');
    await squatter.auth.signInWithProvider('apple.com');
    await expect(owner.visit()).rejects.toMatchObject(REMOVED);

    await expect(squatter.call('exportUserData')).rejects.toMatchObject({ code: 'unauthenticated' });
    expect((await squatter.auth.signInWithProvider('apple.com')).uid).not.toBe(uid);
    await expect(squatter.auth.signInWithPassword(NELL, PASSWORD)).rejects.toThrow('wrong');
    await owner.auth.signInWithProvider('google.com');
    expect((await owner.visit()).userSubscription).toMatchObject({ status: 'trialing' });
    await world.server.deliverMail();
    expect(world.mailbox.list(NELL)[0].text).toContain('Removed: Apple');
  });

  it.each([
    ['exportUserData', null],
    ['spendCredit', { requestId: 'first' }],
  ])('the first person cannot get ahead with %s', async (name, request) => {
    const { world, squatter, uid, owner } = await givenSquatter();
    await resetPassword(world, owner.auth);
    await squatter.auth.signInWithProvider('apple.com');
    await expect(squatter.call(name, request)).rejects.toMatchObject(REMOVED);
    expect(await methodsOf(world, uid)).toEqual(['password']);
    await owner.auth.signInWithPassword(NELL, 'the owner’s own');
    await owner.visit();
  });

  it('by the link and then Google, the password and the device from before go too', async () => {
    const { world, squatter, uid, owner } = await givenSquatter();
    const device = await addDevice(world, squatter);
    await owner.auth.verifyEmail(latestCode(world));
    await owner.auth.signInWithProvider('google.com');
    await expect(device.call('spendCredit', { requestId: 'first' })).rejects.toMatchObject(REMOVED);
    expect(await methodsOf(world, uid)).toEqual(['google.com']);
    expect(await outcomeOf(device.call('spendCredit', { requestId: 'second' }))).toBe('unauthenticated');
    await expect(squatter.auth.signInWithPassword(NELL, PASSWORD)).rejects.toThrow('wrong');
  });

  it('a failure halfway lets nobody in, and the next call finishes', async () => {
    const ports = interceptor();
    const { world, uid, owner } = await givenSquatter({ wrap: ports.wrap });
    ports.once('identity.unlinkProvider', outage);
    for (const code of ['unavailable', 'unauthenticated']) {
      await owner.auth.signInWithProvider('google.com');
      await expect(owner.visit()).rejects.toMatchObject({ code });
    }
    expect(await methodsOf(world, uid)).toEqual(['google.com']);
  });
});

it('an honest writer who verifies keeps their password, session and device, and what they connect next', async () => {
  const world = createWorld();
  const writer = browser(world, OTHER);
  const { uid } = await writer.auth.createAccount(NELL, PASSWORD);
  const device = await addDevice(world, writer);
  await writer.auth.sendVerificationMail();
  await browser(world).auth.verifyEmail(latestCode(world));
  expect((await device.call('spendCredit', { requestId: 'first' })).creditSummary.totalAvailable).toBe(99);
  await writer.auth.linkProvider('apple.com');
  await browser(world).auth.signInWithProvider('google.com');
  await writer.visit();
  expect(await methodsOf(world, uid)).toEqual(['password', 'apple.com', 'google.com']);
});

it('a sign-in that was made with the Unicode form of an address in use gets no account', async () => {
  const world = createWorld();
  const twin = world.newUser();
  await planOf(world.newUser({ email: 'nell@xn--bcher-kva.example' }));
  const directory = world.container.get(memoryTokens.directory);
  directory.save({ ...directory.byUid(twin.uid), email: 'nell@bücher.example' });
  await expect(planOf(twin)).rejects.toThrow('already exists');
});

describe('a writer who has lost their Google account', () => {
  async function givenLostGoogle() {
    const world = createWorld();
    const thief = browser(world);
    const { uid } = await thief.auth.signInWithProvider('google.com');
    await thief.visit();
    const disconnect = () => world.admin('disconnectMethod', { uid, method: 'google.com' });
    return { world, thief, uid, disconnect };
  }

  it('gets a new address that is told how to get in, and the operator shuts Google out', async () => {
    const { world, thief, uid, disconnect } = await givenLostGoogle();
    const { message } = await world.admin('changeAddress', { uid, email: NEW });
    expect(message).toContain(`still opens with: Google (${NELL}).`);
    await sweepLater(world);
    expect(world.mailbox.list(NEW)[0].text).toMatch(/Google: “nell@example.com”[^]*set a password[^]*forgot-password/);

    await thief.auth.signInWithProvider('google.com');
    expect((await disconnect()).message).toContain('No method opens the account');
    expect((await disconnect()).message).toContain('Google was not connected');
    await expect(thief.visit()).rejects.toMatchObject({ code: 'unauthenticated' });
    expect((await thief.auth.signInWithProvider('google.com')).uid).not.toBe(uid);

    const owner = browser(world);
    await resetPassword(world, owner.auth, NEW);
    expect(await owner.auth.signInWithPassword(NEW, 'the owner’s own')).toMatchObject({ uid });
    expect((await owner.visit()).userSubscription).toMatchObject({ status: 'trialing' });
  });

  it('needs that new address first, or Google would only join again', async () => {
    const { disconnect } = await givenLostGoogle();
    await expect(disconnect()).rejects.toThrow('Change the address first');
  });
});

it('every old address finds the account, until that is deleted', async () => {
  const world = createWorld();
  const user = world.newUser({ email: NELL });
  await move(world, user, OTHER);
  await move(world, user);
  const found = async (query) => (await world.admin('findWriters', { query })).items.map(({ uid }) => uid);
  expect([await found('Nell <NELL@example.com>'), await found(OTHER)]).toEqual([[user.uid], [user.uid]]);
  const { formerEmails } = await world.admin('getWriter', { uid: user.uid });
  expect(formerEmails.map(({ email }) => email)).toEqual([OTHER, NELL]);

  await user.call('deleteUserAccount', { confirm: true });
  await sweepLater(world);
  expect(JSON.stringify(world.store.dump())).not.toContain(NELL);
});
