import { describe, expect, it } from 'vitest';
import { DAY_MS, MINUTE_MS } from '#core/domain/calendar.ts';
import { AppError } from '#ports/errors.ts';
import { createWorld } from '#tests/support/world.ts';
import { addressOf, askFor, confirm, describeLink, inboxOf, LINK, NEW } from './address-steps.ts';
import { addDevice, outcomeOf } from './device-steps.ts';
import { interceptor, liveDays, loseAnswer, outage } from './steps.ts';

function givenWriter() {
  const ports = interceptor();
  const world = createWorld({ wrap: ports.wrap });
  return { ports, world, user: world.newUser() };
}

const pendingOf = async (user) => (await user.call('getEmailChange')).pending;

describe('asking for a new address', () => {
  it('mails one link there, however it was typed, and changes nothing yet', async () => {
    const { world, user } = givenWriter();
    const { pending } = await user.call('requestEmailChange', { email: ' Mara.Voss@Example.org\n' });
    await world.server.sweep();
    expect(pending).toEqual({ email: NEW, expiresAt: new Date('2027-01-16T12:00:00Z') });
    expect(await pendingOf(user)).toEqual(pending);
    expect([inboxOf(world, NEW), inboxOf(world, user.email)]).toEqual([[LINK], []]);
    expect(await addressOf(world, user)).toBe(user.email);
  });

  it('keeps the link’s secret out of the database, the export and the log', async () => {
    const { world, user } = givenWriter();
    const secret = (await askFor(world, user)).split('.')[1];
    const exported = await user.call('exportUserData');
    expect(exported.records.emailChange).toMatchObject({ email: NEW, confirmed: false });
    expect(JSON.stringify([world.store.dump(), exported, world.logged])).not.toContain(secret);
  });

  it('needs a sign-in within five minutes', async () => {
    const { world, user } = givenWriter();
    const ask = (token) => outcomeOf(world.dispatch('requestEmailChange', token, { email: NEW }));
    const stale = user.idToken();
    world.clock.advance(5 * MINUTE_MS + 1);
    expect(await ask(stale)).toBe('permission-denied');
    expect(inboxOf(world, NEW)).toEqual([]);
  });

  it.each([
    ['Taken@example.com', 'Another account already uses that email address.'],
    ['writer1@example.com', 'That is already this account’s email address.'],
    ...['', 'mara', 'mara@example', 'a@example.com, b@example.com', `${'a'.repeat(250)}@example.com`].map((typed) => [
      typed,
      'Please enter a valid email address.',
    ]),
  ])('refuses “%s”', async (email, message) => {
    const { world, user, ports } = givenWriter();
    world.newUser({ email: 'taken@example.com' });
    await expect(user.call('requestEmailChange', { email })).rejects.toMatchObject({ message });
    expect(ports.calls).not.toContain('mail.send');
  });

  it.each([
    [outage, 'Could not send the confirmation email'],
    [() => Promise.reject(new AppError('invalid-argument', '550')), 'does not accept email'],
  ])('says so if the mail is not accepted, and leaves the earlier link working', async (failure, message) => {
    const { world, user, ports } = givenWriter();
    const code = await askFor(world, user);
    ports.on('mail', failure);
    await expect(askFor(world, user, 'other@example.org')).rejects.toThrow(message);
    expect(await pendingOf(user)).toMatchObject({ email: NEW });
    expect(await confirm(world, code)).toMatchObject({ status: 'changed' });
  });
});

describe('the link', () => {
  it('changes nothing by being opened, and tells the truth when it is opened again', async () => {
    const { world, user } = givenWriter();
    const code = await askFor(world, user);
    expect(await describeLink(world, code)).toEqual({ status: 'pending', email: NEW, currentEmail: user.email });
    expect(await addressOf(world, user)).toBe(user.email);

    const changed = { status: 'changed', email: NEW };
    expect(await confirm(world, code)).toEqual(changed);
    await liveDays(world, 3);
    expect([await describeLink(world, code), await confirm(world, code)]).toEqual([changed, changed]);
    expect(await world.ports.identity.findByUid(user.uid)).toMatchObject({ email: NEW, emailVerified: true });
    expect(await pendingOf(user)).toBeNull();
  });

  it('ends every session and device', async () => {
    const { world, user } = givenWriter();
    const browser = user.idToken();
    await addDevice(world, user);
    await confirm(world, await askFor(world, user));
    expect(await outcomeOf(world.dispatch('getUserSubscriptions', browser, null))).toBe('unauthenticated');
    expect(Object.keys(world.store.dump()).filter((path) => path.startsWith('devices/'))).toEqual([]);
  });

  it.each([
    ['canceling', (user) => user.call('cancelEmailChange')],
    ['a newer request', (user) => user.call('requestEmailChange', { email: 'other@example.org' })],
    ['signing out everywhere', (user) => user.call('signOutEverywhere')],
    ['being disabled', (user) => user.disable()],
  ])('is called off by %s', async (_, callOff) => {
    const { world, user } = givenWriter();
    const code = await askFor(world, user);
    await callOff(user);
    expect(await confirm(world, code)).toEqual({ status: 'void' });
    expect(await addressOf(world, user)).toBe(user.email);
  });

  it('is called off by a new password', async () => {
    const { world, user } = givenWriter();
    const { auth } = world.newClient();
    const code = await askFor(world, user);
    await auth.sendPasswordReset(user.email);
    await auth.resetPassword(/oobCode=(\w+)/.exec(world.mailbox.list(user.email)[0].text)[1], 'Another-password-2');
    expect(await confirm(world, code)).toEqual({ status: 'void' });
  });

  it('is void if it is cut short, or is not one', async () => {
    const { world, user } = givenWriter();
    const code = await askFor(world, user);
    for (const broken of [code.slice(0, -1), user.uid, '', 'a/b.c'])
      expect(await confirm(world, broken)).toEqual({ status: 'void' });
  });

  it('expires after a day, and is forgotten a week later', async () => {
    const { world, user } = givenWriter();
    const code = await askFor(world, user);
    world.clock.advance(DAY_MS);
    expect(await confirm(world, code)).toEqual({ status: 'expired', email: NEW });
    expect(await pendingOf(user)).toBeNull();
    await liveDays(world, 7);
    expect(JSON.stringify(world.store.dump())).not.toContain(NEW);
  });

  it.each(['before', 'during'])('says that another account took the address %s the confirmation', async (when) => {
    const { world, user, ports } = givenWriter();
    const code = await askFor(world, user);
    if (when === 'before') world.newUser({ email: NEW });
    else ports.once('identity.changeEmail', (proceed) => (world.newUser({ email: NEW }), proceed()));
    expect(await confirm(world, code)).toEqual({ status: 'taken', email: NEW });
    await liveDays(world, 1);
    expect(await addressOf(world, user)).toBe(user.email);
    expect(inboxOf(world, user.email)).toEqual([]);
  });

  it('cannot be canceled while it is being confirmed', async () => {
    const { world, user, ports } = givenWriter();
    const code = await askFor(world, user);
    let canceling;
    ports.once('identity.changeEmail', async (proceed) => {
      canceling = await outcomeOf(user.call('cancelEmailChange'));
      return proceed();
    });
    expect(await confirm(world, code)).toMatchObject({ status: 'changed' });
    expect(canceling).toBe('aborted');
  });

  it('works at the next try after an outage, and succeeds if only the answer was lost', async () => {
    const { world, user, ports } = givenWriter();
    const code = await askFor(world, user);
    ports.once('identity.changeEmail', outage);
    expect(await outcomeOf(confirm(world, code))).toBe('unavailable');
    ports.once('identity.changeEmail', loseAnswer);
    expect(await confirm(world, code)).toEqual({ status: 'changed', email: NEW });
  });
});
