import { expect, test } from 'vitest';
import { addDays, addMonths } from '#core/domain/calendar.ts';
import { catalogue } from '#core/domain/plans.ts';
import {
  ANNUAL,
  MONTHLY,
  createCode,
  givenCustomer,
  givenSubscribed,
  openPackCheckout,
  openProCheckout,
  PACK,
  REFUSED,
  switchAtQuote,
} from './drivers.ts';

const offerAt = (lookupKey, amountCents) => ({
  ...catalogue('Cold Open').find((offer) => offer.lookupKey === lookupKey),
  amountCents,
});

export function sellingContract(open) {
  async function buyer() {
    const customer = await givenCustomer(open);
    const { payments, sandbox, customerId } = customer;
    return {
      ...customer,
      buyPro: async (terms, attempt?, pricingId = 'pro-monthly') =>
        sandbox.payCheckout((await openProCheckout(payments, customerId, pricingId, terms)).sessionId, attempt),
      buyPack: async (terms, attempt?) =>
        sandbox.payCheckout((await openPackCheckout(payments, customerId, terms)).sessionId, attempt),
    };
  }

  test('a checkout charges the offer that it is given, and a subscriber keeps that price', async () => {
    const { buyPro, buyPack, read, passRenewal, charged } = await buyer();
    await buyPro({ offer: offerAt('pro-monthly', 1200) });
    await buyPack({ offer: offerAt('credit-pack', 599) });
    await passRenewal();
    expect(await read()).toMatchObject({ amountCents: 1200, nextCharge: { amountCents: 1200 }, oddities: [] });
    expect(await charged()).toEqual([1200, 599, 1200]);
  });

  test('switches quote and charge the offer that they are given', async () => {
    const { payments, id, now, passRenewal, charged } = await givenSubscribed(open);
    const [annual, monthly] = [offerAt('pro-annual', 12_000), offerAt('pro-monthly', 1300)];
    expect(await payments.quoteAnnual(id, now(), annual)).toBe(11_000);
    await switchAtQuote(payments, id, now(), annual);
    expect(await payments.quoteRenewal(id, monthly, addMonths(now(), 12))).toEqual({
      amountCents: 1300,
      taxAdded: false,
      endsDiscount: false,
    });
    await payments.setNextCycle(id, monthly);
    await passRenewal();
    expect(await charged()).toEqual([1000, 11_000, 1300]);
  });

  test('a pack gets an invoice, and its payment names its checkout', async () => {
    const { buyPack, billing, latestInvoice } = await buyer();
    await buyPack({});
    const { packs, payments } = await billing();
    expect(payments).toMatchObject([{ amountCents: 499, subscriptionId: null, packSessionId: packs[0].sessionId }]);
    expect(await latestInvoice()).toMatchObject({ status: 'paid', amountPaid: 499, amountDue: 499, payUrl: null });
  });

  test('each pack has the size that its checkout offered', async () => {
    const { buyPack, billing } = await buyer();
    await buyPack({ offer: { ...PACK, credits: 40, productName: '40 add-on credits' } });
    await buyPack({});
    expect((await billing()).packs.map(({ credits }) => credits)).toEqual([40, PACK.credits]);
  });

  test('promotions are listed newest first, found in any case, and ended', async () => {
    const { payments, now } = await open();
    const terms = {
      code: 'Fest27',
      percentOff: 20,
      duration: { months: 3 },
      validFor: ['monthly', 'packs'],
      maxUses: 5,
      endsAt: addDays(now(), 9),
    };
    const fest = await createCode(payments, terms);
    expect(fest).toEqual({ id: expect.any(String), ...terms, amountOffCents: null, uses: 0, redeemable: true });
    const half = await createCode(payments);
    expect(await payments.listPromotions()).toEqual([half, fest]);
    expect(await payments.listPromotions('fEST27')).toEqual([fest]);
    expect(await payments.listPromotions('OTHER')).toEqual([]);
    await expect(createCode(payments, { code: 'half' })).rejects.toMatchObject(REFUSED);
    await payments.endPromotion(half.id);
    await payments.endPromotion(half.id);
    await createCode(payments);
    expect(await payments.listPromotions('HALF')).toMatchObject([{ redeemable: true }, { redeemable: false }]);
  });

  test.for([
    ['once', [500, 1000, 1000]],
    [{ months: 2 }, [500, 500, 1000]],
    ['forever', [500, 500, 500]],
  ])('a code that lasts %j charges %j, and each charge is foretold', async ([duration, amounts]) => {
    const { payments, buyPro, read, passRenewal, charged } = await buyer();
    const { id } = await createCode(payments, { duration });
    await buyPro({ promotionId: id });
    await payments.endPromotion(id);
    for (const amountCents of amounts.slice(1)) {
      expect(await read()).toMatchObject({ amountCents: 1000, nextCharge: { amountCents } });
      await passRenewal();
    }
    expect(await charged()).toEqual(amounts);
  });

  test('a 100% code sells Pro and a pack with no payment', async () => {
    const { payments, buyPro, buyPack, billing } = await buyer();
    const { id: promotionId } = await createCode(payments, { code: 'FREE', percentOff: 100 });
    expect([await buyPro({ promotionId }), await buyPack({ promotionId })]).toEqual(['paid', 'paid']);
    const { subscriptions, packs, ...rest } = await billing();
    const { periodEnd } = subscriptions[0];
    expect(subscriptions).toMatchObject([
      { status: 'active', paidThrough: periodEnd, paidPeriods: [{ paymentId: null }] },
    ]);
    expect(packs).toMatchObject([{ amountCents: 0, refundedCents: 0, disputes: [] }]);
    expect(rest.payments).toEqual([]);
    expect(await payments.findReceiptUrl(packs[0].sessionId)).toBeNull();
    expect(await payments.listPromotions()).toMatchObject([{ uses: 2 }]);
  });

  test('a code that is used up or past its end is refused, and the purchase can go on', async () => {
    const { payments, sandbox, customerId, buyPack, now, moveTo, charged } = await buyer();
    const single = await createCode(payments, { maxUses: 1 });
    const brief = await createCode(payments, { code: 'BRIEF', endsAt: addDays(now(), 1) });
    await buyPack({ promotionId: single.id });
    await moveTo(addDays(now(), 2));
    expect(await payments.listPromotions()).toMatchObject([{ redeemable: false }, { redeemable: false, uses: 1 }]);
    const { sessionId } = await openPackCheckout(payments, customerId);
    for (const { id } of [single, brief]) {
      await expect(buyPack({ promotionId: id })).rejects.toMatchObject(REFUSED);
    }
    sandbox.payCheckout(sessionId);
    expect(await charged()).toEqual([249, 499]);
  });

  test('a pack’s checkout shows its notice', async () => {
    const { payments, sandbox, customerId } = await buyer();
    await openPackCheckout(payments, customerId, { notice: 'You can withdraw.' });
    expect(sandbox.customer(customerId).checkouts).toMatchObject([{ notice: 'You can withdraw.' }]);
  });

  test('a code that leaves a pack too cheap to charge is refused', async () => {
    const { payments, buyPack } = await buyer();
    const { id } = await createCode(payments, { percentOff: 95 });
    await expect(buyPack({ promotionId: id })).rejects.toMatchObject(REFUSED);
  });

  test('a code counts as redeemed once its checkout is complete, also after the customer is deleted', async () => {
    const { payments, sandbox, customerId, read, now } = await buyer();
    const { id: promotionId } = await createCode(payments, { duration: { months: 3 } });
    const { sessionId } = await openProCheckout(payments, customerId, 'pro-monthly', { promotionId });
    const redeemed = async () => [
      await payments.isCheckoutComplete(sessionId),
      await payments.listRedeemedPromotions(customerId),
    ];
    expect(await redeemed()).toEqual([false, []]);
    expect(await payments.findCheckoutEmail(sessionId)).toBeNull();
    sandbox.payCheckout(sessionId);
    expect(await redeemed()).toEqual([true, [promotionId]]);
    expect((await read()).discountEndsAt).toEqual(addMonths(now(), 3));
    const { email } = await payments.findCustomer(customerId);
    await payments.deleteCustomer(customerId);
    expect(await payments.listRedemptionsAt(email)).toEqual([{ sessionId, customerId, promotionId }]);
    expect(await payments.findCheckoutEmail(sessionId)).toBe(email);
    for (const id of ['cs_unknown', 'sub_1-pro-annual']) expect(await payments.findCheckoutEmail(id)).toBeNull();
    expect(await payments.listRedemptionsAt(`other.${email}`)).toEqual([]);
    await payments.expireCheckout(sessionId);
    expect(await payments.isCheckoutComplete(sessionId)).toBe(true);
  });

  test('a monthly code’s discount ends with a switch to annual, and not with one that is declined', async () => {
    const { payments, sandbox, customerId, buyPro, read, now, passRenewal, charged } = await buyer();
    await buyPro({ promotionId: (await createCode(payments, { duration: 'forever' })).id });
    const { id } = await read();
    const renewal = await payments.quoteRenewal(id, ANNUAL, addMonths(now(), 12));
    expect(renewal).toMatchObject({ amountCents: ANNUAL.amountCents, endsDiscount: true });
    sandbox.failNextRenewal(customerId);
    await expect(switchAtQuote(payments, id, now())).rejects.toMatchObject({ code: 'permission-denied' });
    expect((await read()).nextCharge.amountCents).toBe(MONTHLY.amountCents / 2);

    sandbox.updateCard(customerId, undefined, { forSubscriptions: true });
    const dueCents = ANNUAL.amountCents - MONTHLY.amountCents / 2;
    expect(await payments.quoteAnnual(id, now(), ANNUAL)).toBe(dueCents);
    await switchAtQuote(payments, id, now());
    await passRenewal();
    expect((await charged()).slice(1)).toEqual([dueCents, ANNUAL.amountCents]);
  });

  test('an annual code’s discount ends with a switch to monthly, and stays if that is called off', async () => {
    const { payments, buyPro, read, passRenewal, charged } = await buyer();
    const promotion = await createCode(payments, { duration: 'forever', validFor: ['annual'] });
    await buyPro({ promotionId: promotion.id }, {}, 'pro-annual');
    const { id, periodEnd } = await read();
    expect(await payments.quoteRenewal(id, MONTHLY, periodEnd)).toMatchObject({ endsDiscount: true });
    await payments.setNextCycle(id, MONTHLY);
    expect((await read()).nextCharge.amountCents).toBe(MONTHLY.amountCents);
    await payments.setNextCycle(id, ANNUAL);
    expect((await read()).nextCharge.amountCents).toBe(ANNUAL.amountCents / 2);
    await payments.setNextCycle(id, MONTHLY);
    await passRenewal();
    expect((await charged()).at(-1)).toBe(MONTHLY.amountCents);
  });

  test.for(['once', { months: 3 }])(
    'a coupon that lasts %j is in a switch’s price, and not in the next year’s',
    async (duration) => {
      const { payments, sandbox, id, now } = await givenSubscribed(open);
      sandbox.applyCoupon(id, 50, duration);
      expect(await payments.quoteAnnual(id, now(), ANNUAL)).toBe(ANNUAL.amountCents / 2 - MONTHLY.amountCents);
      const renewal = await payments.quoteRenewal(id, ANNUAL, addMonths(now(), 12));
      expect(renewal).toMatchObject({ amountCents: ANNUAL.amountCents, endsDiscount: false });
    },
  );

  test('a payment names its tax, its card and its invoice, and a period its discounted price', async () => {
    const { payments, buyPro, buyPack, billing, read, passRenewal } = await buyer();
    const promotion = await createCode(payments, { duration: 'once' });
    await buyPro({ tax: true, promotionId: promotion.id }, { country: 'GB' });
    await buyPack({ tax: true }, { country: 'GB' });
    const receipt = {
      method: { brand: 'visa', last4: '4242' },
      invoice: { number: expect.any(String), url: expect.stringMatching(/^https?:/) },
    };
    expect((await billing()).payments).toMatchObject([
      { ...receipt, taxCents: 100 },
      { ...receipt, taxCents: 100 },
    ]);
    expect((await read()).discountedCents).toBe(500);
    await passRenewal();
    expect((await read()).discountedCents).toBeNull();
  });

  test('tax goes on top of the discounted price, and both last through either switch', async () => {
    const { payments, buyPro, buyPack, read, now, passRenewal, charged } = await buyer();
    const promotion = await createCode(payments, { duration: 'forever', validFor: ['monthly', 'annual'] });
    await buyPro({ tax: true, promotionId: promotion.id }, { country: 'GB' });
    await buyPack({ tax: true }, { country: 'GB' });
    const { id, nextCharge } = await read();
    expect(nextCharge).toEqual({ amountCents: 500, taxAdded: true });
    expect(await payments.quoteAnnual(id, now(), ANNUAL)).toBe(5400);
    await switchAtQuote(payments, id, now());
    expect(await payments.quoteRenewal(id, offerAt('pro-monthly', 1000), addMonths(now(), 12))).toMatchObject(
      nextCharge,
    );
    await payments.setNextCycle(id, MONTHLY);
    expect((await read()).nextCharge).toEqual(nextCharge);
    await passRenewal();
    expect(await charged()).toEqual([600, 599, 5400, 600]);
  });

  test('included tax is a part of the discounted price, through either switch and a cancellation', async () => {
    const { payments, buyPro, buyPack, billing, read, now, passRenewal, charged } = await buyer();
    const promotion = await createCode(payments, { duration: 'forever', validFor: ['monthly', 'annual'] });
    await buyPro({ tax: 'included', promotionId: promotion.id }, { country: 'GB' });
    await buyPack({ tax: 'included' }, { country: 'GB' });
    const [month, year] = [MONTHLY.amountCents / 2, ANNUAL.amountCents / 2];
    const terms = { tax: 'included', includedTaxShare: expect.closeTo(1 / 6, 2) };
    const nextCharge = { amountCents: month, taxAdded: false };
    expect(await read()).toMatchObject({ ...terms, nextCharge });

    const { id } = await read();
    expect(await payments.quoteAnnual(id, now(), ANNUAL)).toBe(year - month);
    await switchAtQuote(payments, id, now());
    await payments.cancelAtPeriodEnd(id);
    expect(await read()).toMatchObject({ ...terms, nextCharge: null });
    await payments.renew(id);
    expect(await payments.quoteRenewal(id, MONTHLY, addMonths(now(), 12))).toMatchObject(nextCharge);
    await payments.setNextCycle(id, MONTHLY);
    expect((await read()).nextCharge).toEqual(nextCharge);
    await passRenewal();

    const totals = [month, PACK.amountCents, year - month, month];
    expect(await charged()).toEqual(totals);
    expect((await billing()).payments.map(({ taxCents }) => taxCents)).toEqual(
      totals.map((cents) => Math.round(cents / 6)),
    );
    expect(await read()).toMatchObject({ ...terms, cycle: 'monthly' });
  });

  test.each([false, true])('a subscription sold with tax %s stays so after a sale that includes tax', async (tax) => {
    const { payments, buyPro, buyPack, read, now, charged } = await buyer();
    await buyPro({ tax }, { country: 'GB' });
    await buyPack({ tax: 'included' }, { country: 'GB' });
    await switchAtQuote(payments, (await read()).id, now());
    expect(await read()).toMatchObject({ tax, includedTaxShare: 0, nextCharge: { taxAdded: tax } });
    expect((await charged()).at(-1)).toBe(Math.round((ANNUAL.amountCents - MONTHLY.amountCents) * (tax ? 1.2 : 1)));
  });
}
