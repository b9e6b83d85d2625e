import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { grantToWriter, takeBackGrant } from '#core/server/credits/grants.ts';
import { expectCleanAudit } from '#tests/admin/ticket-steps.ts';
import { balances, buyPack, givenSubscriber, spend } from './steps.ts';

/** Plays steps such as "dispute A" or "refund B 250" on packs A to C, and resolves to the add-on balance. */
async function addOnsAfter(packs, spent, steps) {
  const { world, user } = await givenSubscriber();
  const [sessions, disputes] = [{}, {}];
  for (const name of packs) sessions[name] = await buyPack(world, user);
  await spend(user, 250 + spent);
  for (const [step, name, cents] of steps.map((each) => each.split(' '))) {
    if (step === 'dispute') disputes[name] = world.sandbox.openDispute(sessions[name]);
    else if (step === 'refund') world.sandbox.refund(sessions[name], cents && Number(cents));
    else world.sandbox.closeDispute(disputes[name], step);
    await world.deliverWebhooks();
  }
  await expectCleanAudit(world);
  return (await balances(user)).bonus;
}

describe('a dispute of a spent pack, which holds the credits of another', () => {
  it.each([
    ['AB', 100, 'dispute A, won A', 100],
    ['AB', 100, 'dispute A, refund B, won A', 0],
    ['AB', 100, 'dispute A, refund B 250, won A', 50],
    ['AB', 100, 'dispute A, dispute B, lost B, won A', 0],
    ['AB', 100, 'dispute A, dispute B, won A, won B', 100],
    ['AB', 100, 'dispute A, dispute B, won B, won A', 100],
    ['AB', 100, 'dispute B, refund A, won B', 100],
    ['ABC', 200, 'dispute A, refund B, won A', 100],
    ['ABC', 150, 'dispute A, refund B 250, refund B, won A', 100],
    ['ABC', 50, 'dispute A, dispute C, refund B, won C, lost A', 100],
    ['ABC', 150, 'dispute C, dispute B, dispute A, lost B, won C, won A', 50],
  ])('of packs %s with %i spent, after "%s" leaves %i', async (packs, spent, steps, left) => {
    expect(await addOnsAfter(packs, spent, steps.split(', '))).toBe(left);
  });

  it('brings back no grant that was taken back meanwhile', async () => {
    const { world, user } = await givenSubscriber();
    const sessionId = await buyPack(world, user);
    await spend(user, 350);
    await grantToWriter(world.ports)(user.uid, { grantId: 'slip', credits: 100, reason: 'Sorry' });
    const disputeId = world.sandbox.openDispute(sessionId);
    await world.deliverWebhooks();
    await takeBackGrant(world.ports)(user.uid, 'grant-slip');
    world.sandbox.closeDispute(disputeId, 'won');
    await world.deliverWebhooks();
    expect(await balances(user)).toMatchObject({ bonus: 0 });
  });

  it('leaves, once it is won, what there would be without it', async () => {
    const others = fc.shuffledSubarray(['refund B 250', 'refund B 249', 'refund C 250', 'refund C 249']);
    const property = fc.asyncProperty(fc.nat(300), others, fc.nat(2), async (spent, steps, before) => {
      const disputed = [...steps.slice(0, before), 'dispute A', ...steps.slice(before), 'won A'];
      expect(await addOnsAfter('ABC', spent, disputed)).toBe(await addOnsAfter('ABC', spent, steps));
    });
    await fc.assert(property, { seed: 1, numRuns: 20 });
  });
});
