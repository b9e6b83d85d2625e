import { describe, expect, test } from 'vitest';
import { listDevices, signOutDevice } from '#core/client/account/devices.ts';
import { users } from '#ports/collections.ts';
import { createWorld } from '#tests/support/world.ts';
import { LIST_PRICE } from '../account/browser-tab.ts';
import { askAsDevice } from './asking-desktops.ts';
import { openFlakyTab } from './flaky-tab.ts';
import { EMAIL, FORM, mailedCode, PASSWORD, settled, signedUpTab } from './tab.ts';

const NEW = { password: 'smash cut to black', confirmation: 'smash cut to black' };
const GOOGLE = { provider: 'google.com' };

const overview = ({ ports }) => ports.billing.call('getUserSubscriptions', {});
const plan = async (tab) => (await overview(tab)).userSubscription;
const identity = ({ world }) => world.ports.identity.findByEmail(EMAIL);
const works = (request) => request.then(Boolean, () => false);
const hasNewPassword = ({ world }) => works(world.newClient().auth.signInWithPassword(EMAIL, NEW.password));

async function isNamed(tab, name) {
  const user = await identity(tab);
  return user?.displayName === name && (await tab.world.store.get(users, user.uid)).name === name;
}

async function signUp(tab) {
  await tab.signUp(FORM);
  await settled();
  tab.world.clock.advance(60_000);
}

async function subscribe(tab) {
  await signUp(tab);
  tab.world.sandbox.payCheckout((await tab.startPurchase('pro-monthly', LIST_PRICE)).clientSecret);
  await tab.world.deliverWebhooks();
  return overview(tab);
}

/** `given` returns what `act` needs. `happened` asks the backend, past the faulty network. */
const CHANGES = {
  'sign up': {
    request: 'createAccount',
    act: (tab) => tab.signUp(FORM),
    told: { mailedTo: EMAIL },
    happened: async (tab) => (await isNamed(tab, 'Mara Voss')) && tab.world.mailbox.list(EMAIL).length === 1,
  },
  'change the name': {
    request: 'merge',
    given: signUp,
    act: (tab) => tab.changeName('Mara Lind'),
    happened: (tab) => isNamed(tab, 'Mara Lind'),
  },
  'change the password': {
    request: 'changePassword',
    given: signUp,
    act: (tab) => tab.changePassword(PASSWORD, NEW),
    happened: async (tab) => (await hasNewPassword(tab)) && works(overview(tab)),
  },
  'reset the password': {
    request: 'resetPassword',
    given: (tab) => signUp(tab).then(() => tab.sendPasswordReset(EMAIL)),
    act: (tab) => tab.resetPassword(mailedCode(tab.world), NEW),
    happened: hasNewPassword,
    // As the advice foretells.
    retryAfterSuccess: 'has been used already',
  },
  'sign out everywhere': {
    request: 'signOutEverywhere',
    given: signUp,
    act: (tab) => tab.signOutEverywhere(),
    happened: async (tab) => (await identity(tab)).sessionsValidFrom >= tab.world.clock.now(),
    told: 'You are signed out everywhere.',
    // Only the lost answer could tell this from a session that something else has ended.
    unknowable: /^We cannot tell whether you were signed out everywhere.+sign out everywhere again/,
  },
  'sign a device out': {
    request: 'signOutDevice',
    async given(tab) {
      await signUp(tab);
      const desktop = await askAsDevice(tab.world);
      await tab.ports.billing.call('answerSignIn', { sessionId: desktop.sessionId, approve: true });
      await desktop.collect();
      return listDevices(tab.ports)();
    },
    act: (tab, [device]) => tab.bind(signOutDevice)(device.id),
    happened: async (tab) => (await listDevices(tab.ports)()).length === 0,
  },
  'delete the account': {
    request: 'deleteUserAccount',
    given: signUp,
    act: (tab) => tab.deleteAccount({ password: PASSWORD }),
    happened: async (tab) => !(await identity(tab)),
    told: 'Your account has been deleted.',
  },
  'delete an account that signs in with Google': {
    request: 'deleteUserAccount',
    given: (tab) => tab.signInWithProvider(GOOGLE.provider).then(settled),
    act: (tab) => tab.deleteAccount(GOOGLE),
    happened: async (tab) => !(await identity(tab)),
    told: 'Your account has been deleted.',
  },
  cancel: {
    request: 'cancelUserSubscription',
    given: subscribe,
    act: (tab, shown) => tab.cancelSubscription(shown, 'help@example.com'),
    happened: async (tab) => (await plan(tab)).cancelAtPeriodEnd,
    told: expect.stringMatching(/^Your subscription is canceled\./),
  },
  renew: {
    request: 'reactivateUserSubscription',
    given: async (tab) => tab.cancelSubscription(await subscribe(tab), '').then(() => overview(tab)),
    act: (tab, shown) => tab.renewSubscription(shown, 'help@example.com'),
    happened: async (tab) => !(await plan(tab)).cancelAtPeriodEnd,
    told: 'Your subscription will renew automatically.',
  },
  'switch plan': {
    request: 'switchPlan',
    given: (tab) => subscribe(tab).then(() => tab.previewPlanSwitch('pro-annual')),
    act: (tab, quote) => tab.switchPlan('pro-annual', quote).then(({ message }) => message),
    happened: async (tab) =>
      (await plan(tab)).billingCycle === 'annual' && tab.world.sandbox.listCharges().length === 2,
    told: 'You are on Pro Annual.',
  },
  'join the waitlist': {
    request: 'add',
    act: (tab) => tab.joinWaitlist(EMAIL, { source: '/', params: '', referrer: null }),
    happened: async (tab) => (await tab.world.admin('exportWaitlist')).items.length === 1,
  },
};

describe.each(Object.entries(CHANGES))('%s', (_, change) => {
  const { request, given, act, happened, told, unknowable, retryAfterSuccess = unknowable } = change;

  async function losing(lost, staysDown) {
    const tab = openFlakyTab(createWorld());
    const prepared = await given?.(tab);
    expect(await happened(tab)).toBe(false);
    tab.network.fault = { request, lost, staysDown };
    return { tab, click: () => act(tab, prepared) };
  }

  async function expectSuccess(tab, click) {
    // Where there is no message, the page shows its own once the call resolves.
    expect(await click()).toEqual(told);
    expect(tab.network.fault).toBeNull();
    expect(await happened(tab)).toBe(true);
  }

  test.each(['request', 'answer'])('is done, and says what it knows, when its %s is lost', async (lost) => {
    const { tab, click } = await losing(lost, false);
    if (lost === 'request' || !unknowable) return expectSuccess(tab, click);
    await expect(click()).rejects.toThrow(unknowable);
    expect(tab.signOutNotice.get()).toMatch(unknowable);
    expect(await happened(tab)).toBe(true);
  });

  test.each(['request', 'answer'])('claims nothing while offline after a lost %s, then settles it', async (lost) => {
    const { tab, click } = await losing(lost, true);
    await expect(click()).rejects.toThrow(/^We cannot tell whether .+ Check your connection and try again\./);

    tab.network.down = false;
    if (lost === 'request' || !retryAfterSuccess) return expectSuccess(tab, click);
    await expect(click()).rejects.toThrow(retryAfterSuccess);
    expect(await happened(tab)).toBe(true);
  });
});

describe.each([
  ['change the password', /^We cannot tell whether your password was changed.+try the new password first/],
  ['delete the account', /^Your account has been deleted\.$/],
  ['sign out everywhere', /^We cannot tell whether you were signed out everywhere/],
])('%s, and go offline', (name, notice) => {
  async function reconnectAfterLosing(lost) {
    const { request, given, act } = CHANGES[name];
    const tab = openFlakyTab(createWorld());
    await given(tab);
    tab.network.fault = { request, lost, staysDown: true };
    await expect(act(tab)).rejects.toThrow('We cannot tell');
    tab.network.down = false;
    await works(tab.bind(({ billing }) => billing.call('getUserSubscriptions', {})));
    return { token: await tab.ports.auth.getIdToken(), notice: tab.signOutNotice.get() };
  }

  test('a notice is left when the session turns out to have ended', async () => {
    expect(await reconnectAfterLosing('answer')).toEqual({ token: null, notice: expect.stringMatching(notice) });
  });

  test('it goes when the session turns out to be alive', async () => {
    expect(await reconnectAfterLosing('request')).toEqual({ token: expect.any(String), notice: null });
  });
});

test('what a page asks while the answer to a new password is on its way does not end the session', async () => {
  const tab = openFlakyTab(createWorld());
  await signUp(tab);
  let asked;
  function meanwhile() {
    asked = Promise.all([tab.refreshUser(), tab.bind(({ billing }) => billing.call('getUserSubscriptions', {}))]);
    return settled();
  }
  tab.network.fault = { request: 'changePassword', lost: 'answer', meanwhile };

  await tab.changePassword(PASSWORD, NEW);
  expect((await asked)[1]).toMatchObject({ email: EMAIL });
});

describe('what another device does while a request is lost is not taken for success', () => {
  async function losingRequest(name, meanwhile) {
    const { request, given, act } = CHANGES[name];
    const tab = openFlakyTab(createWorld());
    await given(tab);
    tab.network.fault = { request, lost: 'request', meanwhile: () => meanwhile(tab) };
    return { tab, outcome: act(tab) };
  }

  async function changePasswordElsewhere({ world }) {
    const { auth } = world.newClient();
    await auth.signInWithPassword(EMAIL, PASSWORD);
    await auth.changePassword('a thief’s own choice');
  }
  const endSessions = async (tab) => {
    tab.world.clock.advance(1000);
    await tab.world.ports.identity.revokeSessions((await identity(tab)).uid);
  };

  test.each([
    ['sign out everywhere', changePasswordElsewhere],
    ['delete the account', changePasswordElsewhere],
    ['delete an account that signs in with Google', endSessions],
  ])('%s', async (name, meanwhile) => {
    const { tab, outcome } = await losingRequest(name, meanwhile);
    await expect(outcome).rejects.toThrow(/^We cannot tell whether/);
    expect(tab.signOutNotice.get()).toMatch(/^We cannot tell whether/);
    expect(await tab.ports.auth.getIdToken()).toBeNull();
    expect(await identity(tab)).not.toBeNull();
  });

  test('reset the password', async () => {
    const useLink = ({ world }) => world.newClient().auth.resetPassword(mailedCode(world), 'another password');
    const { tab, outcome } = await losingRequest('reset the password', useLink);
    await expect(outcome).rejects.toThrow('has been used already');
    expect(await hasNewPassword(tab)).toBe(false);
  });
});

describe('what was so already is not taken for success', () => {
  test('a sign-up does not take over an older account with the same password', async () => {
    const tab = openFlakyTab(createWorld());
    await signedUpTab(tab.world);
    tab.network.fault = { request: 'createAccount', lost: 'request' };
    await expect(tab.signUp({ ...FORM, firstName: 'Ines' })).rejects.toThrow('already exists');
    expect(await isNamed(tab, 'Mara Voss')).toBe(true);
    expect(await tab.ports.auth.getIdToken()).toBeNull();
  });

  test('a session that had ended does not show that the others have', async () => {
    const tab = openFlakyTab(createWorld());
    await signUp(tab);
    await tab.world.ports.identity.revokeSessions((await identity(tab)).uid);
    await expect(tab.signOutEverywhere()).rejects.toMatchObject({ code: 'unauthenticated' });
    expect(tab.signOutNotice.get()).toMatch(/^This session had ended already\. To sign out everywhere, sign in/);
  });

  test('a mistyped password after a lost request deletes nothing, and says nothing else', async () => {
    const tab = openFlakyTab(createWorld());
    await signUp(tab);
    tab.network.fault = { request: 'deleteUserAccount', lost: 'request', staysDown: true };
    await expect(tab.deleteAccount({ password: PASSWORD })).rejects.toThrow('We cannot tell');
    tab.network.down = false;
    await expect(tab.deleteAccount({ password: 'a guess' })).rejects.toThrow('That password is not correct.');
    expect(await identity(tab)).not.toBeNull();
  });
});
