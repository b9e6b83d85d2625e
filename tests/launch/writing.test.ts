import { describe, expect, test } from 'vitest';
import { MINUTE_MS } from '#core/domain/calendar.ts';
import { givenWaitlist, POSTAL_ADDRESS, reason, someAddresses, WORDS } from './steps.ts';

describe('the draft', () => {
  test('is kept as typed, and a save from an older revision gets the newer draft in place of overwriting it', async () => {
    const { operator } = await givenWaitlist([]);
    const mine = { subject: '', text: ' Half a thought\n', revision: 0 };
    const draft = { ...mine, revision: 1 };
    expect(await operator.call('saveLaunchDraft', mine)).toEqual({ saved: true, draft });
    expect(await operator.call('saveLaunchDraft', mine)).toEqual({ saved: true, draft });
    expect(await operator.call('saveLaunchDraft', { ...WORDS, revision: 0 })).toEqual({ saved: false, draft });
    expect(await operator.call('getLaunch')).toMatchObject({ draft });
  });

  test('goes to the operator alone as a test, each time, and the real mail still comes', async () => {
    const { operator, accepted, send, sweeps } = await givenWaitlist(['operator@example.com']);
    await operator.call('sendLaunchTest', { ...WORDS, reason });
    await operator.call('sendLaunchTest', { ...WORDS, reason });
    await send();
    await sweeps();
    expect(accepted.map(({ subject }) => subject)).toEqual(['[Test] We are open', '[Test] We are open', 'We are open']);
    expect(new Set(accepted.map(({ id }) => id)).size).toBe(3);
    const [first, , real] = accepted;
    expect(first).toMatchObject({ to: 'operator@example.com', text: real.text });
    for (const part of [WORDS.text, POSTAL_ADDRESS, real.unsubscribeUrl]) expect(real.text).toContain(part);
  });
});

describe('the list', () => {
  test('pages through each address once, and its export leaves out what is no address', async () => {
    const { operator } = await givenWaitlist([...someAddresses(30), 'FAN3@example.com', 'junk@']);
    const first = await operator.call('listWaitlist');
    const second = await operator.call('listWaitlist', { cursor: first.next });
    expect([...first.items, ...second.items].map(({ email }) => email).sort()).toEqual([
      ...someAddresses(30).sort(),
      'junk@',
    ]);
    expect(second.next).toBeNull();
    expect((await operator.call('exportWaitlist', { reason: 'A copy' })).items).toHaveLength(30);
  });
});

describe('sending is refused', () => {
  test('without a postal address, and the message names the setting', async () => {
    const { operator, send } = await givenWaitlist(['ada@example.com'], {});
    await expect(send()).rejects.toThrow('brand.postalAddress');
    await expect(operator.call('sendLaunchTest', { ...WORDS, reason })).rejects.toThrow('brand.postalAddress');
  });

  test('without a fresh code', async () => {
    const { world, operator, confirmation } = await givenWaitlist(['ada@example.com']);
    const session = await operator.signIn();
    world.clock.advance(6 * MINUTE_MS);
    await expect(session.send('sendLaunchMail', await confirmation())).rejects.toThrow('fresh code');
  });

  test.for([
    [{ subject: ' ' }, 'Write a subject first.'],
    [{ text: 'a'.repeat(10_001) }, '10000 characters at most'],
    [{ count: 2 }, 'The count has changed from 2 to 1.'],
  ])('with a wrong request (%#)', async ([wrong, message]) => {
    const { operator, confirmation, progress } = await givenWaitlist(['ada@example.com']);
    await expect(operator.call('sendLaunchMail', { ...(await confirmation()), ...wrong })).rejects.toThrow(message);
    expect(await progress()).toBeNull();
  });
});

test('exporting the waitlist takes a fresh code and a reason, and is recorded without its addresses', async () => {
  const { world, operator } = await givenWaitlist(['ada@example.com']);
  const session = await operator.signIn();
  world.clock.advance(6 * MINUTE_MS);
  await expect(session.send('exportWaitlist', { reason })).rejects.toThrow('fresh code');
  await expect(operator.call('exportWaitlist')).rejects.toThrow('The reason must');

  expect((await operator.call('exportWaitlist', { reason })).items).toMatchObject([{ email: 'ada@example.com' }]);
  const log = await operator.call('listActions');
  expect(log.items).toContainEqual(expect.objectContaining({ action: 'exportWaitlist', reason, outcome: 'done' }));
  expect(JSON.stringify(log)).not.toContain('ada@');
});
