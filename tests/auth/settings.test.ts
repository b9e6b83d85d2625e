import { describe, expect, test, vi } from 'vitest';
import { HOUR_MS } from '#core/domain/calendar.ts';
import { PAGE_SIZE } from '#core/server/kit/pages.ts';
import { creditEntries, users } from '#ports/collections.ts';
import { putOnFree } from '#tests/support/on-free.ts';
import { createWorld } from '#tests/support/world.ts';
import { EMAIL, eventually, failing, openTab, PASSWORD, settled, signedUpTab } from './tab.ts';

const NEW = { password: 'smash cut to black', confirmation: 'smash cut to black' };

async function onTwoDevices() {
  const world = createWorld();
  const here = await signedUpTab(world);
  const there = openTab(world);
  await there.signInWithPassword(EMAIL, PASSWORD);
  await there.reaches('SIGNED_IN');
  await settled();
  world.clock.advance(60_000);
  return { world, here, there };
}

describe('changing the name', () => {
  test('reaches the account and every device', async () => {
    const { world, here, there } = await onTwoDevices();
    await here.changeName('  Mara <b>Voß</b> ');
    expect(await world.ports.identity.findByUid(here.uid)).toMatchObject({ displayName: 'Mara <b>Voß</b>' });
    await eventually(() => expect(there.session().dbUser.name).toBe('Mara <b>Voß</b>'));
  });

  test.each([
    ['  ', 'Please enter a name.'],
    ['x'.repeat(201), 'A name can have at most 200 characters.'],
  ])('refuses an empty or endless one (%#)', async (name, message) => {
    const { world, here } = await onTwoDevices();
    await expect(here.changeName(name)).rejects.toThrow(message);
    expect(await world.store.get(users, here.uid)).toMatchObject({ name: 'Mara Voss' });
  });
});

describe('changing the password', () => {
  test('needs the current one, and ends every session but this', async () => {
    const { here, there } = await onTwoDevices();
    await expect(here.changePassword('a guess', NEW)).rejects.toThrow('That password is not correct.');
    await expect(here.changePassword(PASSWORD, { ...NEW, confirmation: '' })).rejects.toThrow('do not match');

    await here.changePassword(PASSWORD, NEW);
    expect(await here.exportMyData()).toContain(EMAIL);
    await expect(there.exportMyData()).rejects.toMatchObject({ code: 'unauthenticated' });
    await there.signInWithPassword(EMAIL, NEW.password);
  });
});

describe('signing out everywhere', () => {
  test('ends this session at once, and the others at their next request', async () => {
    const { here, there } = await onTwoDevices();
    await here.signOutEverywhere();
    await here.reaches('SIGNED_OUT');
    await expect(there.exportMyData()).rejects.toMatchObject({ code: 'unauthenticated' });
    await there.reaches('SIGNED_OUT');
  });

  test('does not sign out here if the others could not be reached', async () => {
    const { here } = await onTwoDevices();
    vi.spyOn(here.ports.billing, 'call').mockImplementation(failing('internal'));
    await expect(here.signOutEverywhere()).rejects.toThrow('We cannot tell whether you were signed out everywhere.');
    expect(here.session().user.email).toBe(EMAIL);
  });
});

describe('downloading my data', () => {
  test('joins every page of the credit history into one file', async () => {
    const { world, here } = await onTwoDevices();
    await putOnFree(world, EMAIL);
    await here.refreshUser();
    const entries = creditEntries(here.uid);
    const [first] = await world.store.page(entries, { limit: 1 });
    const copies = Array.from({ length: 2 * PAGE_SIZE }, (_, index) => `copy-${index}`);
    for (const id of copies)
      await world.store.transact(async (transaction) => transaction.create(entries, id, first.data));

    const file = JSON.parse(await here.exportMyData());
    expect(file).toMatchObject({ identity: { email: EMAIL }, profile: { name: 'Mara Voss' } });
    expect(file.creditHistory.map(({ id }) => id).toSorted()).toEqual([first.id, ...copies].toSorted());
  });
});

describe('deleting the account', () => {
  test('takes the password, however old the session', async () => {
    const { world, here } = await onTwoDevices();
    world.clock.advance(HOUR_MS);
    await expect(here.deleteAccount({ password: 'a guess' })).rejects.toThrow('That password is not correct.');
    expect(await world.ports.identity.count()).toBe(1);

    expect(await here.deleteAccount({ password: PASSWORD })).toBe('Your account has been deleted.');
    await here.reaches('SIGNED_OUT');
    await settled();
    expect(await world.ports.identity.count()).toBe(0);
    expect(await world.store.get(users, here.uid)).toBeNull();
  });

  test('takes the same account’s popup, and closing the popup deletes nothing', async () => {
    const world = createWorld();
    const chooseAccount = vi.fn(async () => ({ email: EMAIL, name: 'Mara Voss' }));
    const tab = openTab(world, { chooseAccount });
    await tab.signInWithProvider('google.com');
    await settled();
    world.clock.advance(HOUR_MS);
    const proof = { provider: 'google.com' };

    chooseAccount.mockImplementationOnce(failing('auth/popup-closed-by-user'));
    expect(await tab.deleteAccount(proof)).toBe(false);
    chooseAccount.mockResolvedValueOnce({ email: 'ines@example.com', name: 'Ines' });
    await expect(tab.deleteAccount(proof)).rejects.toThrow('That is a different account.');
    expect(await world.ports.identity.findByEmail(EMAIL)).not.toBeNull();

    expect(await tab.deleteAccount(proof)).toBe('Your account has been deleted.');
    expect(await world.ports.identity.findByEmail(EMAIL)).toBeNull();
  });
});
