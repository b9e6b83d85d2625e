import { describe, expect, it } from 'vitest';
import { MINUTE_MS } from '#core/domain/calendar.ts';
import { beginDeletion } from '#core/server/privacy/delete-account.ts';
import { operatorActions, operators } from '#ports/collections.ts';
import { OPERATORS_ONLY } from '#ports/console/rows.ts';
import { CONSOLE_CALL_NAMES, consoleCalls, consolePath } from '#ports/console/table.ts';
import { LAPTOP } from '#tests/server/device-steps.ts';
import { newOperator } from '#tests/support/operator.ts';
import { createWorld } from '#tests/support/world.ts';

const NO_ROLE = { code: 'permission-denied', message: OPERATORS_ONLY };
const NO_SESSION = { code: 'unauthenticated', message: expect.stringMatching(/sign in/i) };
const NO_ACCOUNT = { code: 'unauthenticated', message: 'Your account has been deleted.' };

async function tokenFrom(world, customToken) {
  const { auth } = world.newClient();
  await auth.signInWithCustomToken(customToken);
  return auth.getIdToken();
}

/** The token that an operator held before something happened to them. */
const heldBefore =
  (change) =>
  async (world, { user }) => {
    const idToken = user.idToken();
    await change(world, user);
    return idToken;
  };

const OUTSIDERS = {
  nobody: [NO_SESSION, () => null],
  'a writer': [NO_ROLE, (world) => world.newUser({ verified: true }).idToken()],
  'an operator whose address is not verified': [
    NO_ROLE,
    async (world) => {
      const user = world.newUser({ verified: false });
      await world.store.transact(async (tx) => tx.set(operators, user.uid, { addedAt: world.clock.now() }));
      return user.idToken();
    },
  ],
  'a removed operator': [NO_ROLE, heldBefore((world, { uid }) => world.server.admin.removeOperator(uid))],
  'a suspended operator': [NO_SESSION, heldBefore((_world, user) => user.disable())],
  'an operator who is being deleted': [NO_ROLE, heldBefore((world, { uid }) => beginDeletion(world.ports, uid))],
  'a deleted operator': [NO_ACCOUNT, heldBefore((world, { uid }) => world.admin('deleteWriter', { uid }))],
  'the next holder of a deleted operator’s address': [
    NO_ROLE,
    async (world, { uid, email }) => {
      await world.admin('deleteWriter', { uid });
      return world.newUser({ email, verified: true }).idToken();
    },
  ],
  'an operator’s desktop without a proof key': [
    NO_ROLE,
    async (world, { user, uid }) => tokenFrom(world, (await user.call('createCustomToken', { uid })).customToken),
  ],
  'an operator’s device': [
    NO_ROLE,
    async (world, { user }) => {
      const { customToken } = await user.call('registerDevice', LAPTOP);
      return tokenFrom(world, customToken);
    },
  ],
};

/** Every call's schema refuses this. So `invalid-argument` shows that a call got past the guard, and runs nothing. */
const JUNK = { unheardOf: true };

const refusalOf = (world, name, idToken, data = JUNK) =>
  world.dispatch(consolePath(name), idToken, data).then(
    () => 'allowed',
    ({ code, message }) => ({ code, message }),
  );

describe.for(CONSOLE_CALL_NAMES)('%s', (name) => {
  it.for(Object.keys(OUTSIDERS))('refuses %s, in the same words whatever is sent', async (who) => {
    const [refusal, tokenOf] = OUTSIDERS[who];
    const world = createWorld();
    const operator = await newOperator(world);
    const idToken = await tokenOf(world, operator);
    const logged = await world.store.page(operatorActions, { limit: 5 });

    for (const data of [null, {}, JUNK, { uid: operator.uid, reason: 'A test' }]) {
      expect(await refusalOf(world, name, idToken, data)).toEqual(refusal);
    }
    expect(await world.store.page(operatorActions, { limit: 5 })).toEqual(logged);
  });

  const { needs } = consoleCalls[name];

  it(`lets an operator in, ${needs === 'fresh-code' ? 'for only' : 'even'} five minutes after a code`, async () => {
    const world = createWorld();
    const { send } = await (await newOperator(world)).signIn();
    const pastTheGuard = { code: 'invalid-argument' };

    world.clock.advance(5 * MINUTE_MS);
    await expect(send(name, JUNK)).rejects.toMatchObject(pastTheGuard);
    world.clock.advance(1);
    await expect(send(name, JUNK)).rejects.toMatchObject(
      needs === 'fresh-code' ? { code: 'permission-denied', reason: 'fresh-code-needed' } : pastTheGuard,
    );
  });

  if (['startEnrollment', 'enterCode'].includes(name)) return;

  it('refuses an operator’s password alone', async () => {
    const world = createWorld();
    const { user } = await newOperator(world);
    const withPassword = () => world.dispatch(consolePath(name), user.idToken(), JUNK);

    await expect(withPassword()).rejects.toMatchObject({ code: 'permission-denied', reason: 'code-needed' });
    await world.server.admin.resetOperator(user.uid);
    await expect(withPassword()).rejects.toMatchObject({ code: 'permission-denied', reason: 'not-enrolled' });
  });
});

it('asks for a fresh code before whatever moves money, deletes or hands an account over', () => {
  const grave = CONSOLE_CALL_NAMES.filter((name) => /^(refund|grant|takeBack|delete|changeAddress)/.test(name));

  expect(grave).toEqual(expect.arrayContaining(['refundPayment', 'grantCredits', 'deleteWriter']));
  for (const name of grave) expect(consoleCalls[name], name).toMatchObject({ kind: 'action', needs: 'fresh-code' });
});

it('serves no writer’s function under admin, and no operator call outside it', async () => {
  const world = createWorld();
  const idToken = (await newOperator(world)).user.idToken();

  for (const path of ['admin/getUserSubscriptions', 'admin/constructor', 'listActions']) {
    await expect(world.dispatch(path, idToken, null)).rejects.toMatchObject({ code: 'not-found' });
  }
});

describe('the role', () => {
  it('needs a verified address of a user in good standing', async () => {
    const world = createWorld();
    const { addOperator, listOperators } = world.server.admin;
    const [suspended, leaving] = [world.newUser({ verified: true }), world.newUser({ verified: true })];
    suspended.disable();
    await beginDeletion(world.ports, leaving.uid);

    await expect(addOperator(world.newUser({ verified: false }).uid)).rejects.toThrow('needs a verified address');
    await expect(addOperator(suspended.uid)).rejects.toThrow('suspended');
    await expect(addOperator(leaving.uid)).rejects.toThrow('being deleted');
    await expect(addOperator('nobody')).rejects.toThrow('no such user');
    expect(await listOperators()).toEqual([]);
  });

  it('follows a change of address, and does not stay with the old one', async () => {
    const world = createWorld();
    const { uid, email } = await newOperator(world, 'theo@example.com');
    await world.admin('changeAddress', { uid, email: 'theo@example.org' });

    expect(await world.server.admin.listOperators()).toMatchObject([{ uid, email: 'theo@example.org', active: true }]);
    expect(await refusalOf(world, 'getOperator', world.newUser({ email, verified: true }).idToken())).toEqual(NO_ROLE);
  });

  it('is listed once, from when it was first given, and as inactive during a suspension', async () => {
    const world = createWorld();
    const addedAt = world.clock.now();
    const [theo, mara] = [await newOperator(world, 'theo@example.com'), await newOperator(world, 'mara@example.com')];
    world.clock.advance(MINUTE_MS);
    await world.server.admin.addOperator(mara.uid);
    theo.user.disable();

    expect(await mara.call('getOperator')).toMatchObject({ email: mara.email });
    expect(await world.server.admin.listOperators()).toEqual([
      { uid: mara.uid, email: mara.email, addedAt, active: true, enrolled: true },
      { uid: theo.uid, email: theo.email, addedAt, active: false, enrolled: true },
    ]);
  });
});
