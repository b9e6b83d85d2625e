import type Stripe from 'stripe';
import type { NewPromotion, Promotion } from '#ports/server/provider-records.ts';
import { isRefusal } from './errors.ts';
import { dateOrNull, everyPage, expanded, PAGE, toSeconds } from './objects.ts';

// At Stripe a coupon holds the discount, and a promotion code holds the word that is typed and its limits.

function durationOf(coupon: Stripe.Coupon | null): Promotion['duration'] {
  if (coupon?.duration_in_months) return { months: coupon.duration_in_months };
  return coupon?.duration === 'forever' ? 'forever' : 'once';
}

const describePromotion = (code: Stripe.PromotionCode, coupon: Stripe.Coupon | null): Promotion => ({
  id: code.id,
  code: code.code,
  percentOff: coupon?.percent_off ?? null,
  amountOffCents: coupon?.amount_off ?? null,
  duration: durationOf(coupon),
  maxUses: code.max_redemptions ?? coupon?.max_redemptions ?? null,
  endsAt: dateOrNull(code.expires_at ?? coupon?.redeem_by ?? null),
  uses: code.times_redeemed,
  // Stripe deactivates a code that has expired or is used up.
  redeemable: code.active && coupon?.valid === true,
});

export async function createPromotion(stripe: Stripe, promotion: NewPromotion): Promise<Promotion> {
  const { code, percentOff, duration, maxUses, endsAt } = promotion;
  const coupon = await stripe.coupons.create({
    // Invoices name a discount after its coupon, or else by the coupon's random id.
    name: `${percentOff}% off`,
    percent_off: percentOff,
    ...(typeof duration === 'string' ? { duration } : { duration: 'repeating', duration_in_months: duration.months }),
  });
  try {
    const created = await stripe.promotionCodes.create({
      promotion: { type: 'coupon', coupon: coupon.id },
      code,
      max_redemptions: maxUses ?? undefined,
      expires_at: endsAt ? toSeconds(endsAt) : undefined,
    });
    return describePromotion(created, coupon);
  } catch (error) {
    if (isRefusal(error)) await stripe.coupons.del(coupon.id);
    throw error;
  }
}

export async function listPromotions(stripe: Stripe, code?: string): Promise<Promotion[]> {
  const codes = await everyPage(stripe.promotionCodes.list({ code, expand: ['data.promotion.coupon'], ...PAGE }));
  return codes.map((each) => describePromotion(each, expanded(each.promotion.coupon)));
}

export async function endPromotion(stripe: Stripe, id: string): Promise<void> {
  await stripe.promotionCodes.update(id, { active: false });
}
