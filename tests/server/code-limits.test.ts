import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { DAY_MS } from '#core/domain/calendar.ts';
import { codeUses, consents } from '#ports/collections.ts';
import { createWorld } from '#tests/support/world.ts';
import { agreedBy, charged, hear, MAIL, mailText, switchTo } from './money-steps.ts';
import { balances, givenSubscriber, interceptor, liveUntil, outage, planOf, put } from './steps.ts';

const USED = 'The code FREE works once, and you have used it.';

const open = (user, promoCode = 'FREE', pricingId = 'pro-monthly') =>
  user.call('createProPurchaseSession', { pricingId, promoCode });

const openPack = (user) => user.call('createCreditPackCheckoutSession', { promoCode: 'FREE' });

async function pay(world, { clientSecret, url }) {
  const outcome = world.sandbox.payCheckout(clientSecret ?? url.split('/').at(-1));
  await world.deliverWebhooks();
  return outcome;
}

const create = (world, terms = {}) =>
  world.admin('createPromotion', { code: 'FREE', percentOff: 100, duration: 'once', ...terms });

async function givenCode(terms = {}, options = {}) {
  const world = createWorld(options);
  await create(world, terms);
  return { world, user: world.newUser({ email: 'mara@gmail.com' }) };
}

const HALF = { percentOff: 50, duration: { months: 3 } };
const NEARLY_FREE = { percentOff: 96, duration: { months: 24 }, validFor: ['monthly', 'annual'] };

describe('a code works once per inbox', () => {
  it('gives one free month, and neither packs nor a second subscription', async () => {
    const { world, user } = await givenCode();
    await pay(world, await open(user));
    await user.call('cancelUserSubscription', { subscriptionId: (await planOf(user)).stripeSubscriptionId });
    const pack = await openPack(user);
    expect(pack).toMatchObject({ discount: null, codeRefusal: 'The code FREE is only for monthly Pro.' });
    await pay(world, pack);

    await liveUntil(world, '2027-02-16');
    const again = await open(user);
    expect(again).toMatchObject({ discount: null, codeRefusal: USED });
    await pay(world, again);
    expect(charged(world)).toEqual([499, 1000]);
  });

  it('gives one pack, if it is for packs', async () => {
    const { world, user } = await givenSubscriber();
    await create(world, { validFor: ['packs'] });
    await pay(world, await openPack(user));
    expect(await openPack(user)).toMatchObject({ codeRefusal: USED });
    expect(await balances(user)).toEqual({ plan: 250, bonus: 100 });
  });

  it('across a deletion and another spelling, and not for another inbox', async () => {
    const { world, user } = await givenCode();
    await pay(world, await open(user));
    await user.call('deleteUserAccount', { confirm: true });
    expect(await open(world.newUser({ email: 'm.ara+2@gmail.com' }))).toMatchObject({ codeRefusal: USED });
    expect(await open(world.newUser())).toMatchObject({ codeRefusal: null });
  });

  it('even if the account used it before any record was kept', async () => {
    const { world, user } = await givenCode({ validFor: ['monthly', 'packs'] });
    await pay(world, await open(user));
    const [{ id }] = await world.store.page(codeUses, { limit: 1 });
    await put(world, codeUses.path, id, { checkouts: {} });
    expect(await openPack(user)).toMatchObject({ codeRefusal: USED });
  });

  it('waits for a verified address', async () => {
    const { world } = await givenCode();
    const user = world.newUser({ verified: false });
    expect((await open(user)).codeRefusal).toBe('The code FREE applies once your email address is verified.');
    user.verifyEmail();
    expect((await open(user)).discount).toMatchObject({ amountCents: 0 });
  });

  it('is not used up by a checkout that was left, or that failed to open', async () => {
    const ports = interceptor();
    const { world, user } = await givenCode({}, { wrap: ports.wrap });
    const left = await open(user);
    ports.once('payments.openSubscriptionCheckout', outage);
    await expect(open(user)).rejects.toMatchObject({ code: 'unavailable' });
    const last = await open(user);
    expect([await pay(world, left), await pay(world, last), charged(world)]).toEqual(['not-open', 'paid', []]);
  });

  it('however the checkouts of its accounts and their payments interleave', () =>
    fc.assert(
      fc.asyncProperty(fc.scheduler(), async (scheduler) => {
        const inTurn = (port) =>
          new Proxy(port, {
            get:
              (_, method) =>
              (...args) =>
                scheduler.schedule(Promise.resolve()).then(() => port[method](...args)),
          });
        const world = createWorld({ wrap: ({ payments }) => ({ payments: inTurn(payments) }) });
        await scheduler.waitFor(create(world));
        const buy = async (tag) => {
          const { clientSecret } = await open(world.newUser({ email: `mara+${tag}@gmail.com` }));
          await scheduler.schedule(Promise.resolve());
          world.sandbox.payCheckout(clientSecret);
        };
        await scheduler.waitFor(Promise.allSettled([1, 2, 3].map(buy)));
        expect((await world.ports.payments.listPromotions())[0].uses).toBe(1);
      }),
      { numRuns: 40 },
    ));
});

describe('a code is for monthly Pro unless it says otherwise', () => {
  it('so a year is paid for at the checkout', async () => {
    const { world, user } = await givenCode({ duration: { months: 1 } });
    const checkout = await open(user, 'FREE', 'pro-annual');
    expect(checkout.codeRefusal).toBe('The code FREE is only for monthly Pro.');
    await pay(world, checkout);
    expect(charged(world)).toEqual([10_000]);
  });

  it('and at a switch', async () => {
    const { world, user } = await givenCode({ duration: { months: 1 } });
    await pay(world, await open(user));
    const quote = await user.call('previewPlanSwitch', { pricingId: 'pro-annual' });
    expect(quote).toMatchObject({ amountDueCents: 10_000, endsDiscount: true });
    await switchTo(user, 'pro-annual');
    expect(charged(world)).toEqual([10_000]);
  });

  it('which holds for one that was made at the provider', async () => {
    const world = createWorld();
    const coupon = { percentOff: 100, amountOffCents: null, duration: 'forever' };
    world.sandbox.promotions.create({ code: 'FREE', coupon, maxUses: null, endsAt: null });
    const user = world.newUser();
    expect((await open(user, 'FREE', 'pro-annual')).discount).toBeNull();
    expect((await open(user)).discount).toMatchObject({ amountCents: 0 });
  });
});

describe('a consent names what is charged', () => {
  const fromOperator = async () => {
    const given = await givenSubscriber();
    given.world.sandbox.applyCoupon(given.subscriptionId, 50, HALF.duration);
    return given;
  };
  const fromCode = (terms) => async () => {
    const given = await givenCode(terms);
    await pay(given.world, await open(given.user));
    return given;
  };

  it.each([
    ['a code for three months', fromCode(HALF), 10_000],
    ['the operator’s coupon for three months', fromOperator, 10_000],
    ['a lasting code for monthly', fromCode({ ...HALF, duration: 'forever' }), 10_000],
    ['a lasting code for both', fromCode({ ...HALF, duration: 'forever', validFor: ['monthly', 'annual'] }), 5000],
  ])('after a switch to annual on day 10, with %s', async (_, given, renewalCents) => {
    const { world, user } = await given();
    world.clock.advance(10 * DAY_MS);
    const quote = await user.call('previewPlanSwitch', { pricingId: 'pro-annual' });
    await switchTo(user, 'pro-annual');
    await liveUntil(world, '2028-01-26');

    expect(charged(world).slice(1)).toEqual([quote.amountDueCents, renewalCents]);
    const agreed = await world.store.matching(consents, 'uid', user.uid);
    const { wording } = agreed.find(({ data }) => data.pricingId === 'pro-annual').data;
    const named = /next renewal \$(\d+)/.exec(wording) ?? /automatically at \$(\d+)/.exec(wording);
    expect(named[1] * 100).toBe(renewalCents);
  });

  it('as the checkout, the plan and the mail do, with the day on which the discount ends', async () => {
    const { world, user } = await givenCode(HALF);
    const endsAt = new Date('2027-04-15T12:00:00Z');
    const checkout = await open(user);
    expect(checkout.discount).toEqual({ code: 'FREE', amountCents: 500, payments: 3, endsAt });
    await pay(world, checkout);
    await hear(world);

    expect(await agreedBy(world, user)).toMatch(
      /\$5\.00 a month for the first 3 months and then \$10\.00 every month.* on January 15, 2027, the discount ends on April 15, 2027\.$/,
    );
    expect(await planOf(user)).toMatchObject({ nextCharge: { amountCents: 500 }, discountEndsAt: endsAt });
    expect(mailText(world, user, MAIL.welcome)).toMatch(/at \$5\.00.* ends on April 15, 2027.* cost \$10\.00/s);
    await liveUntil(world, '2027-04-16');
    expect(charged(world)).toEqual([500, 500, 500, 1000]);
    expect((await planOf(user)).discountEndsAt).toBeNull();
  });

  it('with that day too, for a code that covers one payment', async () => {
    const { world, user } = await givenCode({ percentOff: 50 });
    await pay(world, await open(user));
    await hear(world);
    expect((await planOf(user)).discountEndsAt).toEqual(new Date('2027-02-15T12:00:00Z'));
    expect(mailText(world, user, MAIL.welcome)).toContain('Your discount ends on February 15, 2027');
  });

  it('so a switch to a price that no card can be charged is refused', async () => {
    const { world, user } = await givenCode(NEARLY_FREE);
    await pay(world, await open(user, 'FREE', 'pro-annual'));
    await expect(switchTo(user, 'pro-monthly')).rejects.toThrow('less than a card can be charged');
  });
});

describe('creating a code', () => {
  it.each([
    [{}, 1000],
    [HALF, 1500],
    [{ validFor: ['packs'], duration: 'forever' }, 499],
    [{ validFor: [' Annual', 'monthly'] }, 10_000],
    [{ validFor: ['monthly', 'annual'], duration: { months: 12 } }, 22_000],
    [{ percentOff: 96 }, 0],
    [NEARLY_FREE, 19_200],
    [{ duration: 'forever' }, null],
  ])('with %j says that it gives one buyer at most %j cents', async (terms, mostCents) => {
    expect(await create(createWorld(), terms)).toMatchObject({ mostCents });
  });

  it.each([
    [{ validFor: ['yearly'] }, 'one or more of: monthly, annual, packs'],
    [{ validFor: [] }, 'one or more of'],
    [{ validFor: ['annual'], duration: { months: 1 } }, 'paid by the year'],
  ])('refuses %j', (terms, words) => expect(create(createWorld(), terms)).rejects.toThrow(words));
});
