import type { Discount } from '#ports/callables.ts';
import type { Offer } from '#ports/server/payments.ts';
import type { Promotion } from '#ports/server/provider-records.ts';
import { MINIMUM_CHARGE_CENTS, type PriceTerms } from './plans.ts';

export const MAX_CODE_LENGTH = 40;

/** Drops spaces, and the invisible characters that come along when a code is copied from a mail. */
export const normalizeCode = (typed: string): string => typed.replaceAll(/[\s\p{Cf}]/gu, '').toUpperCase();

export type PromotionStatus = 'active' | 'used-up' | 'expired' | 'ended';

export function statusOf({ redeemable, uses, maxUses, endsAt }: Promotion, now: Date): PromotionStatus {
  if (redeemable) return 'active';
  if (maxUses !== null && uses >= maxUses) return 'used-up';
  return endsAt !== null && endsAt <= now ? 'expired' : 'ended';
}

function discountedPayments({ duration }: Promotion, { cycle }: Offer): number | null {
  if (cycle === null || duration === 'once') return 1;
  if (duration === 'forever') return null;
  return cycle === 'annual' ? Math.ceil(duration.months / 12) : duration.months;
}

/** What the offer costs under the promotion. The provider rounds the amount taken off to the nearest cent. */
export function discountOf(promotion: Promotion, offer: Offer): Discount {
  const offCents = promotion.amountOffCents ?? Math.round((offer.amountCents * (promotion.percentOff ?? 0)) / 100);
  return {
    code: normalizeCode(promotion.code),
    amountCents: Math.max(0, offer.amountCents - offCents),
    payments: discountedPayments(promotion, offer),
  };
}

export const isChargeable = ({ amountCents }: Discount): boolean =>
  amountCents === 0 || amountCents >= MINIMUM_CHARGE_CENTS;

/** The terms of a subscription that starts with this discount. */
export const discountedTerms = ({ amountCents, payments }: Discount, listCents: number): PriceTerms =>
  payments === null ? { amountCents } : { amountCents: listCents, introductory: { amountCents, payments } };
