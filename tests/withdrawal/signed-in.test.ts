import { describe, expect, test } from 'vitest';
import { isSpentFrom } from '#core/domain/ledger/spending.ts';
import { withdrawalDeadline } from '#core/domain/withdrawal.ts';
import { expectCleanAudit } from '#tests/admin/ticket-steps.ts';
import {
  charged,
  givenDayTen,
  hear,
  keptCents,
  lastCharge,
  MAIL,
  mailText,
  reported,
  statusesAtProvider,
  switchTo,
} from '#tests/server/money-steps.ts';
import {
  balances,
  buyPack,
  givenSubscriber,
  liveUntil,
  loseAnswer,
  outage,
  planOf,
  spend,
  subjectsTo,
} from '#tests/server/steps.ts';
import { createWorld, sweepLater } from '#tests/support/world.ts';
import { choiceOf, choicesOf, confirm, withdraw } from './steps.ts';

const RECEIVED = 'We have received your withdrawal';
const OWED = 'What goes back to you after your withdrawal';

describe('withdrawing from Pro', () => {
  test('shows the arithmetic, refunds it, ends Pro and keeps the statement', async () => {
    const { world, user, customerId } = await givenDayTen();
    const choice = await choiceOf(user, 'withdraw-pro');
    expect(choice).toMatchObject({
      until: new Date('2027-01-29T23:59:59.999Z'),
      lines: [{ paidCents: 1000, credits: 250, spent: 10, spentCents: 40, refundCents: 960 }],
    });

    const answer = await confirm(user, choice);

    expect(answer).toEqual({ done: true, message: expect.stringContaining('refund of $9.60') });
    expect(mailText(world, user, RECEIVED)).toMatch(/I withdraw.*Pro[^]*January 25, 2027 at 12:00 PM UTC/);
    expect(keptCents(world)).toEqual([40]);
    expect(await statusesAtProvider(world, customerId)).toEqual(['ended']);
    expect(await choicesOf(user)).toEqual([]);
    await hear(world);
    expect(subjectsTo(world, user)).toContain('Your refund of $9.60 from Cold Open');
    expect(mailText(world, user, MAIL.welcome)).toContain('/cancel');
    const kept = [{ wish: 'withdraw-pro', contract: 'Pro', outcome: answer.message }];
    expect((await world.admin('getWriter', { uid: user.uid })).statements).toMatchObject(kept);
    expect(JSON.stringify(await user.call('exportUserData'))).toContain('withdraw-pro');
    await expectCleanAudit(world);
  });

  test.each([
    ['pro-monthly', '2027-01-29T23:59:00Z', 1000],
    ['pro-monthly', '2027-01-30T00:00:00Z', undefined],
    ['pro-monthly', '2027-02-16', undefined],
    ['pro-annual', '2027-02-16', undefined],
    ['pro-annual', '2028-01-20', 10_000],
  ])('on %s, by %s, refunds %s', async (pricingId, day, refundCents) => {
    const { world, user } = await givenSubscriber({}, pricingId);
    await liveUntil(world, day);
    expect((await choiceOf(user, 'withdraw-pro'))?.lines[0].refundCents).toBe(refundCents);
  });

  test('is refused once the page that offered it is out of date', async () => {
    const { world, user } = await givenDayTen();
    const choice = await choiceOf(user, 'withdraw-pro');
    await liveUntil(world, '2027-01-30');
    await expect(confirm(user, choice)).rejects.toMatchObject({ code: 'not-found' });
    await expect(confirm(world.newUser(), choice)).rejects.toMatchObject({ code: 'not-found' });
    expect(keptCents(world)).toEqual([1000]);
  });

  test('covers the purchase and its switch, each with its own credits', async () => {
    const { world, user } = await givenDayTen();
    await switchTo(user, 'pro-annual');
    await spend(user, 30);
    await withdraw(user);
    expect(keptCents(world)).toEqual([160, 0]);
  });

  test.each([
    ['its time', 10, 322],
    ['its credits', 200, 800],
  ])('a switch also returns the month that it cut short, less %s', async (_, spent, kept) => {
    const { world, user } = await givenDayTen();
    await spend(user, spent - 10);
    world.clock.advance(1000);
    await switchTo(user, 'pro-annual');
    await liveUntil(world, '2027-02-05');
    const { lines } = await choiceOf(user, 'withdraw-pro');
    expect(lines.map(({ refundCents }) => refundCents)).toEqual([1000 - kept, charged(world)[1]]);
    await withdraw(user);
    expect(keptCents(world)).toEqual([kept, 0]);
    await expectCleanAudit(world);
  });

  test('refunds a restarted year too, though the renewal before it was charged after it', async () => {
    const { world, user, subscriptionId } = await givenSubscriber({}, 'pro-annual');
    await liveUntil(world, '2028-01-15T12:10:00Z');
    world.sandbox.restartCycle(subscriptionId);
    await liveUntil(world, '2028-01-16');
    await withdraw(user);
    expect(keptCents(world)).toEqual([10_000, 0, 0]);
  });

  test('puts back what a credit balance paid, once though an answer is lost, and tells the writer', async () => {
    const { world, user, customerId, ports } = await givenDayTen('pro-annual');
    world.sandbox.addBalance(customerId, 4000);
    await liveUntil(world, '2028-01-20');
    await spend(user, 30);
    ports.once('payments.restoreBalanceUpTo', loseAnswer);
    expect(await withdraw(user)).toMatchObject({ done: false });
    await sweepLater(world);
    await hear(world);
    expect(mailText(world, user, OWED)).toMatch(/refund of \$59\.40[^]*\$39\.60 is back in your credit balance/);
    expect((await world.ports.payments.fetchBilling(customerId)).creditBalanceCents).toBe(3960);
  });

  test('does not count a released credit, and gives back no more than an earlier refund left', async () => {
    const { world, user } = await givenDayTen();
    await user.call('spendCredit', { requestId: 'failed' });
    await world.releaseCredit({ uid: user.uid, requestId: 'failed' });
    world.sandbox.refund(lastCharge(world).id, 300);
    expect((await withdraw(user)).message).toContain('$6.60');
    expect(keptCents(world)).toEqual([40]);
  });

  test('counts Pro’s credits on both sides of a lapse, and not the Free ones in between', async () => {
    const { world, user } = await givenSubscriber({}, 'pro-annual');
    world.clock.set('2028-01-16');
    await spend(user, 5);
    world.clock.set('2028-01-24');
    expect(await planOf(user)).toMatchObject({ planId: 'free' });
    await spend(user, 3);
    await hear(world);
    await spend(user, 2);
    expect((await choiceOf(user, 'withdraw-pro')).lines).toMatchObject([{ spent: 7 }]);
  });

  test('pays once for a double click', async () => {
    const { world, user } = await givenDayTen();
    const choice = await choiceOf(user, 'withdraw-pro');
    const answers = [
      ...(await Promise.all([confirm(user, choice), confirm(user, choice)])),
      await confirm(user, choice),
    ];
    expect(new Set(answers.map(({ message }) => message)).size).toBe(1);
    expect(lastCharge(world).refunds).toHaveLength(1);
    expect(subjectsTo(world, user).filter((subject) => subject === RECEIVED)).toHaveLength(1);
  });

  test('charges for what is spent while it is under way', async () => {
    const { world, user, ports } = await givenDayTen();
    ports.once('payments.endNow', async (proceed) => {
      await spend(user, 15);
      return proceed();
    });
    expect((await withdraw(user)).message).toContain('$9.00');
    expect(keptCents(world)).toEqual([100]);
  });

  test.each([
    ['payments.endNow', outage],
    ['payments.endNow', loseAnswer],
    ['payments.refundUpTo', outage],
    ['payments.refundUpTo', loseAnswer],
  ])('is acknowledged, and finished by the sweep, when %s breaks', async (call, fault) => {
    const { world, user, ports } = await givenDayTen();
    ports.once(call, fault);
    expect(await withdraw(user)).toMatchObject({ done: false });
    expect(subjectsTo(world, user)).toContain(RECEIVED);
    await sweepLater(world);
    expect(keptCents(world)).toEqual([40]);
    expect(await planOf(user)).toMatchObject({ planId: 'free' });
    await expectCleanAudit(world);
  });

  test('is refunded even if the account is deleted before it is finished', async () => {
    const { world, user, ports } = await givenDayTen();
    ports.once('payments.endNow', outage);
    await withdraw(user);
    await user.call('deleteUserAccount', { confirm: true });
    await sweepLater(world);
    expect(keptCents(world)).toEqual([40]);
  });

  test('ends Pro and tells both sides if the refund is refused', async () => {
    const { world, user } = await givenDayTen();
    world.sandbox.refuseRefunds(lastCharge(world).id);
    expect((await withdraw(user)).message).toContain('You are owed $9.60');
    expect(await planOf(user)).toMatchObject({ planId: 'free' });
    expect(await reported(world, user)).toEqual(['refund-refused']);
    await hear(world);
    expect(mailText(world, user, OWED)).toContain('You are owed $9.60');
  });

  test('is not offered for a payment that is disputed, and pays nothing if that begins meanwhile', async () => {
    const { world, user, ports } = await givenDayTen();
    ports.once('payments.refundUpTo', (proceed) => {
      world.sandbox.openDispute(lastCharge(world).id);
      return proceed();
    });
    await withdraw(user);
    expect(lastCharge(world).refunds).toEqual([]);

    const other = await givenDayTen();
    other.sandbox.openDispute(lastCharge(other.world).id);
    expect(await choiceOf(other.user, 'withdraw-pro')).toBeUndefined();
  });

  test('gives back the tax as it was charged', async () => {
    const { world, user } = await givenDayTen('pro-monthly', { tax: true });
    const [paid] = charged(world);
    expect(paid).toBeGreaterThan(1000);
    await withdraw(user);
    expect(keptCents(world)).toEqual([Math.floor(paid * 0.04)]);
  });
});

describe('withdrawing from a pack', () => {
  async function givenTwoPacks() {
    const given = await givenDayTen();
    await buyPack(given.world, given.user);
    await buyPack(given.world, given.user);
    await spend(given.user, 240 + 30);
    const [, older] = (await choicesOf(given.user)).filter(({ wish }) => wish === 'withdraw-pack');
    return { ...given, older };
  }

  test('refunds what is left of it, and leaves Pro and the other pack alone', async () => {
    const { world, user, older } = await givenTwoPacks();
    expect(older.lines).toMatchObject([{ paidCents: 499, spent: 30, spentCents: 149, refundCents: 350 }]);
    await confirm(user, older);
    await hear(world);
    expect(keptCents(world)).toEqual([1000, 149, 499]);
    expect(await balances(user)).toEqual({ plan: 0, bonus: 100 });
    expect(await reported(world, user)).toEqual([]);
    await expectCleanAudit(world);
  });

  test('takes its credits at once, so that none is spent while the refund waits', async () => {
    const { world, user, ports, older } = await givenTwoPacks();
    ports.once('payments.refundUpTo', outage);
    await confirm(user, older);
    expect(await balances(user)).toMatchObject({ bonus: 100 });
    await spend(user, 5);
    await sweepLater(world);
    expect(keptCents(world)).toEqual([1000, 149, 499]);
    expect(await balances(user)).toMatchObject({ bonus: 95 });
  });
});

test('canceling keeps Pro to the end of the period, and can be done again after a renewal', async () => {
  const { user, subscriptionId } = await givenDayTen();
  for (const round of [1, 2]) {
    expect((await withdraw(user, 'cancel')).message, `round ${round}`).toContain('is canceled');
    expect(await planOf(user)).toMatchObject({ planId: 'pro', cancelAtPeriodEnd: true });
    expect(await choiceOf(user, 'cancel')).toBeUndefined();
    await user.call('reactivateUserSubscription', { subscriptionId });
  }
});

test('someone who has bought nothing has no choice', async () => {
  expect(await choicesOf(createWorld().newUser())).toEqual([]);
});

test.each([
  [{ allowance: '9-0', subscriptionId: 'ours', run: 9 }, true],
  [{ allowance: '4-0', subscriptionId: 'duplicate', run: 2 }, true],
  [{ allowance: '1-0', subscriptionId: 'earlier', run: 1 }, false],
  [{ allowance: '2-11' }, true],
  [{ allowance: '21-2' }, false],
])('a spend with %j is of the subscription: %s', (metadata, counts) => {
  const source = { subscriptionId: 'ours', run: 2, runEndsAt: new Date(1) };
  const countsAt = (ms) => isSpentFrom(source, { planCreditsUsed: 1, metadata, timestamp: new Date(ms) });
  expect(countsAt(1)).toBe(counts);
  expect(countsAt(2), 'after the withdrawal').toBe(metadata.subscriptionId === 'ours');
});

test('the last day ends at the writer’s midnight', () => {
  const paidAt = new Date('2027-01-15T23:30:20Z');
  expect(withdrawalDeadline(paidAt, 'Europe/Berlin')).toEqual(new Date('2027-01-30T22:59:59.999Z'));
  expect(withdrawalDeadline(paidAt, 'America/Los_Angeles')).toEqual(new Date('2027-01-30T07:59:59.999Z'));
});

test.each([
  ['2027-10-19T22:30:00Z', '2027-11-03T22:59:59.999Z'],
  ['2027-03-19T22:30:00Z', '2027-04-02T21:59:59.999Z'],
  ['2027-10-16T22:30:00Z', '2027-10-31T22:59:59.999Z'],
])('a change of the clocks in Berlin moves no last day: paid at %s', (paidAt, deadline) => {
  expect(withdrawalDeadline(new Date(paidAt), 'Europe/Berlin')).toEqual(new Date(deadline));
});
