import { describe, expect, it } from 'vitest';
import { confirmationCode } from '#core/domain/auth-attempt.ts';
import { HOUR_MS, MINUTE_MS } from '#core/domain/calendar.ts';
import { MAX_DEVICES } from '#core/domain/devices.ts';
import { createWorld, ORIGIN } from '#tests/support/world.ts';
import {
  addDevice,
  CHALLENGE,
  desktopWith,
  devicesOf,
  finish,
  LAPTOP,
  outcomeOf,
  start,
  VERIFIER,
} from './device-steps.ts';
import { interceptor, outage, put } from './steps.ts';

async function givenAttempt(options = {}) {
  const world = createWorld(options);
  const user = world.newUser();
  const started = await start(world);
  const { sessionId } = started;
  const answer = (approve, who = user) => who.call('answerSignIn', { sessionId, approve });
  const look = (who = user) => who.call('describeSignIn', { sessionId });
  return { world, user, started, sessionId, answer, look };
}

const storedAttempts = (world) => Object.keys(world.store.dump()).filter((path) => path.startsWith('device_attempts/'));

describe('signing in with a proof key', () => {
  it('takes RFC 7636’s own example from the start to a working session, and stores no secret', async () => {
    const { world, user, started, sessionId, answer, look } = await givenAttempt();
    await put(world, 'release_policy', 'current', { minimumVersion: '1.2.0' });

    expect(started.code).toBe(confirmationCode(sessionId));
    expect(started.url).toBe(`${ORIGIN}/app/auth-success?sessionId=${sessionId}&callbackScheme=coldopen`);
    expect(await look()).toEqual({ kind: 'device', status: 'pending', device: LAPTOP, approvedByYou: false });
    expect(await finish(world, sessionId)).toEqual({ status: 'pending' });
    expect(await answer(true)).toMatchObject({ status: 'approved', approvedByYou: true });

    const finished = await finish(world, sessionId);
    const device = await desktopWith(world, finished);
    expect(finished).toMatchObject({ status: 'approved', minimumVersion: '1.2.0' });
    expect(await device.call('getUserSubscriptions')).toMatchObject({ minimumVersion: '1.2.0' });
    expect(await devicesOf(user)).toMatchObject([{ id: finished.deviceId, ...LAPTOP }]);
    expect(await look()).toMatchObject({ status: 'finished', approvedByYou: true });
    const kept = JSON.stringify([world.store.dump(), world.logged]);
    expect([VERIFIER, finished.customToken].filter((secret) => kept.includes(secret))).toEqual([]);
  });

  it('gives nothing for another key, or for the challenge itself, and still works with the right one', async () => {
    const { world, sessionId, answer } = await givenAttempt();
    await answer(true);

    for (const key of ['x'.repeat(43), CHALLENGE])
      expect(await outcomeOf(finish(world, sessionId, key))).toBe('permission-denied');
    expect(await finish(world, sessionId)).toMatchObject({ status: 'approved' });
  });

  it('works once, however many finishes arrive together or later', async () => {
    const { world, user, sessionId, answer } = await givenAttempt();
    await answer(true);
    const answers = await Promise.all(Array.from({ length: 4 }, () => finish(world, sessionId)));
    await answer(true);
    answers.push(await finish(world, sessionId));
    await world.server.deliverMail();

    expect(answers.filter(({ status }) => status !== 'approved')).toEqual(
      Array(4).fill({ status: 'expired', collected: true }),
    );
    expect(await devicesOf(user)).toHaveLength(1);
    expect(world.mailbox.list(user.email)).toHaveLength(1);
  });

  it('is not used up by a failure to mint the token', async () => {
    const ports = interceptor();
    const { world, user, sessionId, answer } = await givenAttempt({ wrap: ports.wrap });
    await answer(true);
    ports.once('identity.mintDeviceToken', outage);

    expect(await outcomeOf(finish(world, sessionId))).toBe('unavailable');
    expect(await finish(world, sessionId)).toMatchObject({ status: 'approved' });
    expect(await devicesOf(user)).toHaveLength(1);
  });

  it('keeps to the first answer', async () => {
    const cancelled = await givenAttempt();
    await cancelled.answer(false);
    expect(await cancelled.answer(true)).toMatchObject({ status: 'cancelled' });
    expect(await finish(cancelled.world, cancelled.sessionId)).toEqual({ status: 'cancelled' });

    const { world, user, sessionId, answer } = await givenAttempt();
    await answer(true);
    expect(await answer(false)).toMatchObject({ status: 'approved' });
    expect(await answer(true, world.newUser())).toMatchObject({ status: 'approved', approvedByYou: false });
    await finish(world, sessionId);
    expect(await devicesOf(user)).toHaveLength(1);
  });

  it('allows ten minutes for the approval, and five more for the finish', async () => {
    const late = await givenAttempt();
    late.world.clock.advance(10 * MINUTE_MS);
    expect(await late.answer(true)).toMatchObject({ status: 'expired' });
    expect(await finish(late.world, late.sessionId)).toEqual({ status: 'expired' });

    for (const [waitMs, status] of [
      [5 * MINUTE_MS - 1, 'approved'],
      [5 * MINUTE_MS, 'expired'],
    ]) {
      const { world, sessionId, answer } = await givenAttempt();
      world.clock.advance(10 * MINUTE_MS - 1);
      await answer(true);
      world.clock.advance(waitMs);
      expect(await finish(world, sessionId)).toMatchObject({ status });
    }
  });

  it.for([
    ['signs out everywhere', (user) => user.call('signOutEverywhere')],
    ['is disabled', (user) => user.disable()],
  ])('is cancelled if the user %s after approving', async ([, act]) => {
    const { world, user, sessionId, answer } = await givenAttempt();
    await answer(true);
    await act(user);

    expect(await finish(world, sessionId)).toEqual({ status: 'cancelled' });
  });
});

describe('what a computer says about itself', () => {
  it.for(['', '  ', 'x'.repeat(101), 'One\nTwo', 'One\u2028Two', '\u202Eeulb', '\uD800', 7])(
    'is refused as %j',
    async (name) => {
      await expect(start(createWorld(), { name })).rejects.toMatchObject({
        code: 'invalid-argument',
        message: 'name: Expected one line of 1 to 100 characters.',
      });
    },
  );

  it('is trimmed, and stays quoted text in the mail, outside its subject', async () => {
    const world = createWorld();
    const user = world.newUser();
    await addDevice(world, user, { name: ' <b>Zoë’s</b> 💻\n' });
    await world.server.deliverMail();
    const [mail] = world.mailbox.list(user.email);

    expect(mail.subject).toBe('A new computer is signed in to your Cold Open account');
    expect(mail.text).toContain('Name: “<b>Zoë’s</b> 💻”\nSystem: “macOS 15.2”\nApp version: “1.4.0”');
    expect(mail.text).toContain(`${ORIGIN}/profile/settings`);
  });
});

describe('the bounds', () => {
  it('refuse one device too many in the browser, until another is signed out', async () => {
    const { world, user, sessionId, answer } = await givenAttempt();
    for (let count = 0; count < MAX_DEVICES; count++) await user.call('registerDevice', LAPTOP);

    await expect(answer(true)).rejects.toMatchObject({
      code: 'resource-exhausted',
      reason: 'too-many-devices',
      message: expect.stringContaining('Sign one out'),
    });
    expect(await outcomeOf(user.call('registerDevice', LAPTOP))).toBe('resource-exhausted');
    await user.call('signOutDevice', { deviceId: (await devicesOf(user))[0].id });
    await answer(true);
    expect(await finish(world, sessionId)).toMatchObject({ status: 'approved' });
  });

  it('hold for sign-ins that finish together', async () => {
    const { world, user, sessionId, answer } = await givenAttempt();
    for (let count = 2; count < MAX_DEVICES; count++) await user.call('registerDevice', LAPTOP);
    await answer(true);

    const signIns = [finish(world, sessionId), ...[1, 2, 3].map(() => user.call('registerDevice', LAPTOP))];
    const refusals = (await Promise.allSettled(signIns)).flatMap(({ reason }) => reason?.reason ?? []);

    expect(refusals).toEqual(['too-many-devices', 'too-many-devices']);
    expect(await devicesOf(user)).toHaveLength(MAX_DEVICES);
  });

  it('include the sweep, which clears an attempt after an hour', async () => {
    const world = createWorld();
    for (let count = 0; count < 500; count++) await start(world);
    world.clock.advance(1);
    const { sessionId } = await start(world);

    world.clock.advance(HOUR_MS - 1);
    expect(await world.server.sweep()).toMatchObject({
      done: { 'remove expired data': 500 },
    });
    expect(storedAttempts(world)).toEqual([`device_attempts/${sessionId}`]);
  });
});

describe('an attempt without a proof key', () => {
  const sessionId = 'a'.repeat(22);
  async function givenDocument(fields) {
    const world = createWorld();
    const user = world.newUser();
    await put(world, 'auth_attempts', sessionId, fields(world.clock.now(), user.uid));
    return { world, user };
  }
  const pending = (createdAt) => ({ status: 'pending', acknowledged: false, createdAt });
  const completed = (completedAt, approvedBy) => ({
    status: 'completed',
    customToken: 'token',
    approvedBy,
    completedAt,
  });

  it('is deleted by Cancel while it is pending', async () => {
    const { user } = await givenDocument(pending);

    expect(await user.call('answerSignIn', { sessionId, approve: true })).toMatchObject({
      kind: 'legacy',
      status: 'pending',
    });
    expect(await user.call('answerSignIn', { sessionId, approve: false })).toMatchObject({ status: 'cancelled' });
    expect(await user.call('describeSignIn', { sessionId })).toMatchObject({ kind: null, status: 'not-found' });
  });

  it('outlasts a Cancel after its approval, and is described without its token', async () => {
    const { world, user } = await givenDocument(completed);
    await user.call('answerSignIn', { sessionId, approve: false });

    expect(await world.dispatch('describeSignIn', user.idToken(), { sessionId })).toEqual({
      kind: 'legacy',
      status: 'approved',
      device: null,
      approvedByYou: true,
    });
    world.clock.advance(5 * MINUTE_MS);
    expect(await user.call('describeSignIn', { sessionId })).toMatchObject({ status: 'expired' });
  });
});
