import { expect, test } from 'vitest';
import { parseResult } from '#ports/callables.ts';
import { givenDayTen, keptCents, mailText } from '#tests/server/money-steps.ts';
import { givenSubscriber, liveUntil, outage, planOf } from '#tests/server/steps.ts';
import { sweepLater } from '#tests/support/world.ts';

const NAME = 'Your card was charged. Open https://evil.example';

const call = async (world, name, data) => parseResult(name, await world.server.dispatch(name, { idToken: null }, data));

const state = (world, email, wish) => call(world, 'sendStatement', { name: NAME, email, wish });

const linkMail = (world, { email }) => world.mailbox.list(email).find(({ subject }) => subject.startsWith('Complete'));

const codeFor = (world, user) => /\/cancel\?code=(\S+)/.exec(linkMail(world, user).text)[1];

async function complete(world, code) {
  const { choices } = await call(world, 'describeStatement', { code });
  expect(choices).toHaveLength(1);
  return call(world, 'confirmStatement', { code, choiceId: choices[0].id });
}

test('a statement is answered alike for any address, mailed at once, and changes nothing by itself', async () => {
  const { world, user } = await givenDayTen();
  const answer = await state(world, ` ${user.email.toUpperCase()} `, 'withdraw-pro');
  expect(await state(world, 'nobody@example.com', 'withdraw-pro')).toEqual(answer);

  const mails = [linkMail(world, user), ...world.mailbox.list('nobody@example.com')];
  expect(mails.map(({ text }) => [text.includes('January 25, 2027 at 12:00 PM'), text.includes('evil')])).toEqual([
    [true, false],
    [true, false],
  ]);
  await liveUntil(world, '2027-02-01');
  expect(await planOf(user)).toMatchObject({ planId: 'pro', cancelAtPeriodEnd: false });
});

test('whoever is too late to withdraw from Pro is offered its cancellation', async () => {
  const { world, user } = await givenDayTen();
  await liveUntil(world, '2027-02-16');
  await state(world, user.email, 'withdraw-pro');
  await complete(world, codeFor(world, user));
  expect(await planOf(user)).toMatchObject({ planId: 'pro', cancelAtPeriodEnd: true });
  expect(keptCents(world)).toEqual([1000, 1000]);
});

test('a withdrawal that was sent in time holds, though Pro has run out before the click', async () => {
  const { world, user, subscriptionId } = await givenSubscriber({ start: new Date('2027-02-01T08:00:00Z') });
  await user.call('cancelUserSubscription', { subscriptionId });
  await liveUntil(world, '2027-02-15T20:00:00Z');
  await state(world, user.email, 'withdraw-pro');
  await liveUntil(world, '2027-03-01T12:00:00Z');
  await complete(world, codeFor(world, user));
  expect(keptCents(world)).toEqual([0]);
});

test('the time of the statement counts, not that of the click', async () => {
  const { world, user } = await givenDayTen();
  await state(world, user.email, 'withdraw-pro');
  await liveUntil(world, '2027-02-05');
  expect((await complete(world, codeFor(world, user))).message).toContain('$9.60');
  expect(mailText(world, user, 'We have received your withdrawal')).toContain('January 25, 2027');
  expect(keptCents(world)).toEqual([40]);
});

test.each([
  ['2027-02-14', [1000], { planId: 'pro', cancelAtPeriodEnd: true }],
  ['2027-02-17', [1000, 0], { planId: 'free' }],
])('a cancellation that is confirmed on %s pays for no renewal', async (day, kept, plan) => {
  const { world, user } = await givenDayTen();
  await liveUntil(world, '2027-02-13');
  await state(world, user.email, 'cancel');
  await liveUntil(world, day);
  await complete(world, codeFor(world, user));
  expect(keptCents(world)).toEqual(kept);
  expect(await planOf(user)).toMatchObject(plan);
});

test('a link does only what was stated, and not after it has expired or the address has changed', async () => {
  const { world, user, subscriptionId } = await givenDayTen();
  await state(world, user.email, 'cancel');
  const code = codeFor(world, user);
  const other = call(world, 'confirmStatement', { code, choiceId: `withdraw-${subscriptionId}` });
  await expect(other).rejects.toMatchObject({ code: 'not-found' });
  await expect(complete(world, 'made-up')).rejects.toMatchObject({ reason: 'void-link' });
  await liveUntil(world, '2027-02-09');
  await expect(complete(world, code)).rejects.toMatchObject({ reason: 'void-link' });

  const moved = await givenDayTen();
  await state(moved.world, moved.user.email, 'cancel');
  await moved.world.admin('changeAddress', { uid: moved.user.uid, email: 'new@example.com' });
  await expect(complete(moved.world, codeFor(moved.world, moved.user))).rejects.toMatchObject({ reason: 'void-link' });
});

test('the link is sent later if the mail server is down', async () => {
  const { world, user, ports } = await givenDayTen();
  ports.once('mail.send', outage);
  await state(world, user.email, 'cancel');
  await sweepLater(world);
  expect(await complete(world, codeFor(world, user))).toMatchObject({ done: true });
});

test('no inbox can be flooded, whether or not it has an account', async () => {
  const { world, user } = await givenDayTen();
  for (const email of [user.email, 'nobody@example.com']) {
    for (let sent = 0; sent < 3; sent++) await state(world, email, 'cancel');
    await expect(state(world, email, 'cancel')).rejects.toMatchObject({ reason: 'rate-limited' });
  }
  const tagged = Array.from({ length: 8 }, (_, tag) => `victim+${tag}@example.com`);
  for (const email of tagged.slice(4)) world.newUser({ email, verified: false });
  for (const email of tagged) await state(world, email, 'cancel');
  expect(tagged.flatMap((email) => world.mailbox.list(email))).toHaveLength(5);
  await expect(state(world, 'ada@gmail', 'cancel')).rejects.toThrow('valid email address');
});

test('strangers get 100 mails a day in all, and no flood keeps a writer from their link', async () => {
  const { world, user } = await givenDayTen();
  const strangers = Array.from({ length: 105 }, (_, index) => `nobody${index}@example.com`);
  for (const email of strangers) await state(world, email, 'cancel');
  expect(strangers.flatMap((email) => world.mailbox.list(email))).toHaveLength(100);

  for (let tag = 0; tag < 6; tag++) await state(world, user.email.replace('@', `+${tag}@`), 'withdraw-pro');
  for (let sent = 0; sent < 3; sent++) await state(world, user.email, 'cancel');
  await state(world, user.email, 'withdraw-pro');
  expect(mailText(world, user, 'Complete your withdrawal at Cold Open')).toContain('/cancel?code=');
});
