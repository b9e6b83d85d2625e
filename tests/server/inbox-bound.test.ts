import { describe, expect, it } from 'vitest';
import { DAY_MS } from '#core/domain/calendar.ts';
import { codeUses, inboxes, trialClaims } from '#ports/collections.ts';
import { createWorld } from '#tests/support/world.ts';
import { balances, forget } from './steps.ts';

async function buyPro(world, user, promoCode = null) {
  const { clientSecret } = await user.call('createProPurchaseSession', { pricingId: 'pro-monthly', promoCode });
  world.sandbox.payCheckout(clientSecret);
  await world.deliverWebhooks();
}

async function withdraw(user) {
  const { choices } = await user.call('listWithdrawalChoices');
  await user.call('confirmWithdrawalChoice', { choiceId: choices.find(({ wish }) => wish === 'withdraw-pro').id });
}

it('buying Pro and withdrawing brings back the Free month that was under way, and no new one', async () => {
  const world = createWorld();
  const user = world.newUser();
  await user.call('spendCredit', { requestId: 'first' });
  await buyPro(world, user);
  await withdraw(user);
  expect(await balances(user)).toEqual({ plan: 14, bonus: 0 });
  world.clock.advance(31 * DAY_MS);
  expect(await balances(user)).toEqual({ plan: 15, bonus: 0 });
});

it('a code that was used before the upgrade, by an account that is gone, does not work for another spelling', async () => {
  const world = createWorld();
  await world.admin('createPromotion', { code: 'HALF', percentOff: 50, duration: 'once' });
  const first = world.newUser({ email: 'm.ara+1@gmail.com', verified: true });
  await buyPro(world, first, 'HALF');
  await first.call('deleteUserAccount', { confirm: true });
  await forget(world, codeUses);
  await world.server.sweep();
  const second = world.newUser({ email: 'mara+2@gmail.com', verified: true });
  const checkout = await second.call('createProPurchaseSession', { pricingId: 'pro-monthly', promoCode: 'HALF' });
  expect(checkout.codeRefusal).toContain('you have used it');
});

describe('the audit of an inbox', () => {
  /** Two accounts of one inbox, between which the database loses the `lost` collections. */
  async function auditAfterLosing(...lost) {
    const world = createWorld();
    await world.admin('createPromotion', { code: 'HALF', percentOff: 50, duration: 'once' });
    const uids = [];
    for (const email of ['mara@gmail.com', 'm.ara+2@gmail.com']) {
      for (const collection of lost) await forget(world, collection);
      const user = world.newUser({ email, verified: true });
      await buyPro(world, user, 'HALF');
      uids.push(user.uid);
    }
    const { mismatches, notices } = await world.server.admin.audit();
    const words = (lines) => lines.map(({ problem }) => problem.replace(uids.toSorted().join(', '), 'both'));
    return { mismatches: words(mismatches), notices: words(notices) };
  }

  it.each([
    ['nothing within the bound', [], [], []],
    ['a second trial', [trialClaims], [], ['2 accounts of one inbox have had a trial: both.']],
    ['a code that worked again', [codeUses], [], ['This inbox has used the code HALF more than once.']],
    ['Free credits given twice', [inboxes], ['2 accounts of one inbox are given its Free credits: both.'], []],
  ])('reports %s', async (_, lost, mismatches, notices) => {
    expect(await auditAfterLosing(...lost)).toEqual({ mismatches, notices });
  });

  it.each([1, 2])('reports a code that worked again, with %i of the two accounts deleted', async (deleted) => {
    const world = createWorld();
    await world.admin('createPromotion', { code: 'HALF', percentOff: 50, duration: 'once' });
    const reuses = [];
    for (const index of [0, 1]) {
      await forget(world, codeUses);
      const user = world.newUser({ email: `mara+${index}@gmail.com`, verified: true });
      await buyPro(world, user, 'HALF');
      if (index < deleted) await user.call('deleteUserAccount', { confirm: true });
      reuses.push((await world.server.admin.audit()).notices.map(({ problem }) => problem));
    }
    expect(reuses).toEqual([[], ['This inbox has used the code HALF more than once.']]);
  });

  it.each(['stays', 'is deleted'])(
    'leaves out a use that another inbox gave, whose account moves in and %s',
    async (fate) => {
      const world = createWorld();
      await world.admin('createPromotion', { code: 'HALF', percentOff: 50, duration: 'once' });
      const first = world.newUser({ email: 'mara@gmail.com', verified: true });
      await buyPro(world, first, 'HALF');
      await first.call('deleteUserAccount', { confirm: true });

      const second = world.newUser({ email: 'theo@gmail.com', verified: true });
      const { clientSecret } = await second.call('createProPurchaseSession', {
        pricingId: 'pro-monthly',
        promoCode: 'HALF',
      });
      await world.admin('changeAddress', { uid: second.uid, email: 'mara@gmail.com' });
      world.sandbox.payCheckout(clientSecret);
      await world.deliverWebhooks();
      if (fate === 'is deleted') await world.admin('deleteWriter', { uid: second.uid });

      expect(await world.ports.payments.listRedemptionsAt('mara@gmail.com')).toHaveLength(2);
      expect(await world.server.admin.audit()).toMatchObject({ mismatches: [], notices: [] });
    },
  );
});
