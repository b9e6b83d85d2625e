import { describe, expect, it } from 'vitest';
import { addMs, MINUTE_MS } from '#core/domain/calendar.ts';
import { CALLABLE_NAMES, isOpenCallable } from '#ports/callables.ts';
import { devices, userSubscriptions } from '#ports/collections.ts';
import { meterStore } from '#tests/bench/server/meters.ts';
import { createWorld } from '#tests/support/world.ts';
import { addDevice, desktopWith, devicesOf, finish, givenDevice, LAPTOP, outcomeOf, start } from './device-steps.ts';
import { balances, givenSubscriber, planOf, spend } from './steps.ts';
import { putOnFree } from '#tests/support/on-free.ts';

const ALLOWED = ['getUserSubscriptions', 'spendCredit', 'signOutDevice'];

/** What becomes of each thing that a device may do. */
const outcomesFor = async ({ call, documents }, { uid }) => [
  await outcomeOf(call('getUserSubscriptions')),
  await outcomeOf(call('spendCredit', { requestId: 'next' })),
  await outcomeOf(documents.get(userSubscriptions, uid)),
];
const WORKING = ['allowed', 'allowed', 'allowed'];
const ENDED = ['unauthenticated', 'unauthenticated', 'permission-denied'];

describe('a device’s token', () => {
  const others = CALLABLE_NAMES.filter((name) => !ALLOWED.includes(name) && !isOpenCallable(name));

  it.for(others)('is refused by %s', async (name) => {
    const { device } = await givenDevice();

    expect(await outcomeOf(device.call(name))).toBe('permission-denied');
  });

  it('cannot switch the plan with a quote that the browser could use', async () => {
    const { world, user } = await givenSubscriber();
    const device = await addDevice(world, user);
    const { subscriptionId, quotedAt } = await user.call('previewPlanSwitch', { pricingId: 'pro-annual' });
    const request = { pricingId: 'pro-annual', subscriptionId, quotedAt };

    expect(await outcomeOf(device.call('switchPlan', request))).toBe('permission-denied');
    expect((await user.call('getUserInvoices')).invoices).toHaveLength(1);
    await user.call('switchPlan', request);
    expect(await planOf(user)).toMatchObject({ billingCycle: 'annual' });
  });

  it('spends in one transaction of 3 reads and 2 writes, and learns the entitlements', async () => {
    const { world, user } = await givenSubscriber();
    const device = await addDevice(world, user);
    const measure = meterStore(world.store);
    const spendOnce = () => device.call('spendCredit', { requestId: 'once' });

    expect(await measure(spendOnce)).toEqual({ transactions: 1, reads: 3, writes: 2 });
    // A repeat also looks for the request's release.
    expect(await measure(spendOnce)).toEqual({ transactions: 1, reads: 4, writes: 0 });
    expect(await measure(() => spend(user))).toEqual({ transactions: 1, reads: 2, writes: 2 });
    expect((await spendOnce()).entitlements).toMatchObject({
      allModels: true,
      addOnCredits: true,
      prioritySupport: false,
    });
  });
});

describe('a gateway', () => {
  it('releases by the `sub` of the token, even once the device is signed out', async () => {
    const { world, user, device } = await givenDevice();
    const { sub } = JSON.parse(Buffer.from((await device.auth.getIdToken()).split('.')[1], 'base64url'));

    expect(await device.call('spendCredit', { requestId: 'failed' })).toMatchObject({ uid: user.uid });
    await device.call('signOutDevice');
    await world.releaseCredit({ uid: sub, requestId: 'failed' });
    expect(await balances(user)).toEqual({ plan: 15, bonus: 0 });
  });
});

describe('signing a device out', () => {
  it('holds from its next call, and leaves the others and the credits alone', async () => {
    const { world, user, device } = await givenDevice();
    const other = await addDevice(world, user, { name: 'Desk' });
    await device.call('getUserSubscriptions');
    await user.call('signOutDevice', { deviceId: device.deviceId });

    expect(await outcomesFor(device, user)).toEqual(ENDED);
    expect(await balances(user)).toEqual({ plan: 15, bonus: 0 });
    expect(await outcomesFor(other, user)).toEqual(WORKING);
    expect(await devicesOf(user)).toMatchObject([{ name: 'Desk' }]);
    expect(await user.call('signOutDevice', { deviceId: device.deviceId })).toMatchObject({ success: true });
  });

  it('ends its listener with an error', async () => {
    const { user, device } = await givenDevice();
    await user.call('signOutDevice', { deviceId: device.deviceId });
    const heard = new Promise((next, error) => device.documents.watch(userSubscriptions, user.uid, { next, error }));

    expect(await outcomeOf(heard)).toBe('permission-denied');
  });

  it('is for the device itself and its user’s browser only', async () => {
    const { world, user, device } = await givenDevice();
    const sibling = await addDevice(world, user);
    const request = { deviceId: device.deviceId };

    expect(await outcomeOf(sibling.call('signOutDevice', request))).toBe('permission-denied');
    expect(await outcomeOf(world.newUser().call('signOutDevice', request))).toBe('not-found');
    expect(await outcomeOf(user.call('signOutDevice'))).toBe('invalid-argument');
    expect(await outcomesFor(device, user)).toEqual(WORKING);
    await device.call('signOutDevice');
    expect(await outcomesFor(device, user)).toEqual(ENDED);
  });

  it.for([
    ['signing out everywhere', (browser) => browser.billing.call('signOutEverywhere', null)],
    ['a new password', (browser) => browser.auth.changePassword('Another-password-2')],
    [
      'a password reset',
      async ({ auth }, world) => {
        await auth.sendPasswordReset('mara@example.com');
        const [, code] = /oobCode=(\w+)/.exec(world.mailbox.list('mara@example.com')[0].text);
        await auth.resetPassword(code, 'Another-password-2');
      },
    ],
    [
      'a suspension, which a restore does not undo',
      async (_browser, world, uid) => {
        await world.admin('suspendWriter', { uid });
        await world.admin('restoreWriter', { uid });
      },
    ],
  ])('follows from %s, and the list agrees', async ([, act]) => {
    const world = createWorld();
    const browser = world.newClient();
    const { uid } = await browser.auth.createAccount('mara@example.com', 'A-long-password-1');
    await putOnFree(world, 'mara@example.com');
    const user = { uid, call: (name, request = null) => browser.billing.call(name, request) };
    const device = await addDevice(world, user);
    await act(browser, world, uid);
    await browser.auth
      .signInWithPassword('mara@example.com', 'Another-password-2')
      .catch(() => browser.auth.signInWithPassword('mara@example.com', 'A-long-password-1'));

    expect(await outcomeOf(device.call('spendCredit', { requestId: 'next' }))).toBe('unauthenticated');
    // The record is all that Firestore's rules look for.
    expect(await world.store.get(devices, device.deviceId)).toBeNull();
    expect(await devicesOf(user)).toEqual([]);
    expect(await outcomesFor(await addDevice(world, user, { name: 'New' }), user)).toEqual(WORKING);
    expect(await devicesOf(user)).toMatchObject([{ name: 'New' }]);
  });
});

describe('the list', () => {
  it('counts reading the plan and spending as use, and follows the app’s version', async () => {
    const { world, user, device } = await givenDevice();
    const createdAt = world.clock.now();
    const after = (minutes) => addMs(createdAt, minutes * MINUTE_MS);
    const desk = await addDevice(world, user, { name: 'Desk' });
    world.clock.set(after(5));
    await device.call('getUserSubscriptions', { appVersion: '1.5.0' });
    world.clock.set(after(9));
    await desk.call('spendCredit', { requestId: 'by-the-desk' });
    world.clock.set(after(20));
    await spend(user);

    expect(await devicesOf(user)).toEqual([
      { id: desk.deviceId, ...LAPTOP, name: 'Desk', createdAt, lastUsedAt: after(9) },
      { id: device.deviceId, ...LAPTOP, appVersion: '1.5.0', createdAt, lastUsedAt: after(5) },
    ]);
    expect(await devicesOf(world.newUser())).toEqual([]);
  });
});

describe('the user’s data', () => {
  it('has the devices in its export, and loses them with the account', async () => {
    const world = createWorld();
    const user = world.newUser();
    const { sessionId } = await start(world);
    await user.call('answerSignIn', { sessionId, approve: true });
    const device = await desktopWith(world, await finish(world, sessionId));
    const { records } = await user.call('exportUserData');

    expect(records).toMatchObject({ devices: [LAPTOP], deviceSignIns: [{ status: 'finished', ...LAPTOP }] });
    await user.call('deleteUserAccount', { confirm: true });
    expect(JSON.stringify(world.store.dump())).not.toContain(LAPTOP.name);
    expect(await outcomeOf(device.call('getUserSubscriptions'))).toBe('unauthenticated');
  });
});
