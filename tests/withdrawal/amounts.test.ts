import { afterEach, expect, test } from 'vitest';
import { charged, hear, keptCents, lastCharge, reported, switchTo } from '#tests/server/money-steps.ts';
import { givenSubscriber, liveUntil, spend } from '#tests/server/steps.ts';
import { deployTerms } from '#tests/support/example-terms.ts';
import { choiceOf, withdraw } from './steps.ts';

afterEach(() => deployTerms());

test.each([
  [100, 125, 388],
  [400, 250, 0],
])(
  'a month keeps its limit when the allowance becomes %i: with %i spent, %i cents go back',
  async (pro, spent, cents) => {
    const { world, user } = await givenSubscriber();
    await spend(user, spent);
    await liveUntil(world, '2027-02-03T12:00:00Z');
    await switchTo(user, 'pro-annual');
    deployTerms({ pro });
    await liveUntil(world, '2027-02-16');
    expect((await choiceOf(user, 'withdraw-pro')).lines[0]).toMatchObject({ credits: 250, refundCents: cents });

    await withdraw(user);
    expect(keptCents(world)).toEqual([1000 - cents, 0]);
  },
);

test.each([
  ['before it', 250, 0, [1000, 0]],
  ['after it', 0, 250, [1000, 0]],
  ['on both sides of it', 100, 60, [903, 0]],
])(
  'a switch brings no credits until the refill, so those spent %s count against the month',
  async (_, before, after, kept) => {
    const { world, user } = await givenSubscriber();
    await spend(user, before);
    await liveUntil(world, '2027-02-12T12:00:00Z');
    await switchTo(user, 'pro-annual');
    await spend(user, after);
    await withdraw(user);
    expect(keptCents(world)).toEqual(kept);
  },
);

test('credits that are spent after that refill count against the year', async () => {
  const { world, user } = await givenSubscriber();
  await liveUntil(world, '2027-02-12T12:00:00Z');
  await switchTo(user, 'pro-annual');
  await liveUntil(world, '2027-02-16');
  await spend(user, 30);
  await withdraw(user);
  expect(keptCents(world)).toEqual([903, Math.floor(charged(world)[1] / 100)]);
});

test('a switch soon after the purchase has a later deadline, and both are named', async () => {
  const { world, user } = await givenSubscriber();
  await liveUntil(world, '2027-01-27T12:00:00Z');
  await switchTo(user, 'pro-annual');
  expect(await choiceOf(user, 'withdraw-pro')).toMatchObject({
    until: new Date('2027-01-29T23:59:59.999Z'),
    lastUntil: new Date('2027-02-10T23:59:59.999Z'),
  });
});

test('an earlier refund that the bank sent back does not stop the withdrawal’s', async () => {
  const { world, user } = await givenSubscriber();
  await world.admin('refundPayment', { uid: user.uid, paymentId: lastCharge(world).id, upToCents: 200 });
  world.sandbox.failRefund(lastCharge(world).refunds[0].id);
  await hear(world);

  expect((await withdraw(user)).message).toContain('We have ordered your refund of $10.00');
  await hear(world);
  expect(keptCents(world)).toEqual([0]);
  expect(await reported(world, user)).toEqual([]);
});

test('a restarted year goes back with the renewal that was charged after it, past midnight', async () => {
  const start = new Date('2027-01-15T23:30:00Z');
  const { world, user, subscriptionId } = await givenSubscriber({ start }, 'pro-annual');
  await liveUntil(world, '2028-01-15T23:40:00Z');
  world.sandbox.restartCycle(subscriptionId);
  await liveUntil(world, '2028-01-30T12:00:00Z');

  await withdraw(user);
  expect(keptCents(world)).toEqual([10_000, 0, 0]);
});
