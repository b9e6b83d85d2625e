import type { Discount } from '#ports/callables.ts';
import type { Subscription } from '#ports/records/account.ts';
import type { CodeTarget } from '#ports/records/promotion.ts';
import type { Offer } from '#ports/server/payments.ts';
import type { Promotion } from '#ports/server/provider-records.ts';
import { addMonths } from './calendar.ts';
import { formatDate } from './format.ts';
import { catalogue, MINIMUM_CHARGE_CENTS, planOf, type PriceTerms } from './plans.ts';

export const MAX_CODE_LENGTH = 40;

/** Drops spaces, and the invisible characters that come along when a code is copied from a mail. */
export const normalizeCode = (typed: string): string => typed.replaceAll(/[\s\p{Cf}]/gu, '').toUpperCase();

export type PromotionStatus = 'active' | 'used-up' | 'expired' | 'ended';

export function statusOf({ redeemable, uses, maxUses, endsAt }: Promotion, now: Date): PromotionStatus {
  if (redeemable) return 'active';
  if (maxUses !== null && uses >= maxUses) return 'used-up';
  return endsAt !== null && endsAt <= now ? 'expired' : 'ended';
}

type Terms = Pick<Promotion, 'percentOff' | 'amountOffCents' | 'duration' | 'validFor'>;

export const targetOf = ({ cycle }: Offer): CodeTarget => cycle ?? 'packs';

const monthsPerPayment = ({ cycle }: Offer) => (cycle === 'annual' ? 12 : 1);

function discountedPayments({ duration }: Terms, offer: Offer): number | null {
  if (offer.cycle === null || duration === 'once') return 1;
  return duration === 'forever' ? null : Math.ceil(duration.months / monthsPerPayment(offer));
}

/** The provider rounds the amount taken off to the nearest cent. */
const discountedCents = ({ amountOffCents, percentOff }: Terms, { amountCents }: Offer): number =>
  Math.max(0, amountCents - (amountOffCents ?? Math.round((amountCents * (percentOff ?? 0)) / 100)));

export const isChargeable = (amountCents: number): boolean => amountCents === 0 || amountCents >= MINIMUM_CHARGE_CENTS;

function endOfDiscount({ duration }: Terms, offer: Offer, now: Date): Date | null {
  if (offer.cycle === null || duration === 'forever') return null;
  return addMonths(now, duration === 'once' ? monthsPerPayment(offer) : duration.months);
}

/** What the offer costs under the promotion, if it is bought now. */
export const discountOf = (promotion: Promotion, offer: Offer, now: Date): Discount => ({
  code: normalizeCode(promotion.code),
  amountCents: discountedCents(promotion, offer),
  payments: discountedPayments(promotion, offer),
  endsAt: endOfDiscount(promotion, offer, now),
});

/** The most that one buyer can save, or `null` if that has no end. A buyer has one use, so the best single one counts. */
export function mostGivenCents(terms: Terms): number | null {
  const offers = catalogue('').filter(
    (offer) => terms.validFor.includes(targetOf(offer)) && isChargeable(discountedCents(terms, offer)),
  );
  const offCents = (offer: Offer) => offer.amountCents - discountedCents(terms, offer);
  const annual = offers.find(({ cycle }) => cycle === 'annual');
  // A switch to annual on the discount's last day gets a whole year of it.
  const canSwitchLate = annual && typeof terms.duration === 'object' && offers.some(({ cycle }) => cycle === 'monthly');
  const savings = offers.map((offer) => {
    const saved = offCents(offer) * (discountedPayments(terms, offer) ?? Infinity);
    return canSwitchLate && offer.cycle ? saved + offCents(annual) : saved;
  });
  const most = Math.max(0, ...savings);
  return Number.isFinite(most) ? most : null;
}

/** The terms of a subscription that starts with this discount. */
export const discountedTerms = ({ amountCents, payments }: Discount, listCents: number): PriceTerms =>
  payments === null ? { amountCents } : { amountCents: listCents, introductory: { amountCents, payments } };

/** The next renewal's price before any discount. A scheduled switch keeps the one that it was made at. */
export const nextListCents = ({ amountCents, nextCycle, nextAmountCents }: Subscription): number =>
  nextCycle ? (nextAmountCents ?? planOf(nextCycle).amountCents) : amountCents;

/** When a running subscription's discount ends. The provider names no day for one that ends with this period. */
export function discountEndOf(subscription: Subscription): Date | null {
  const { discountEndsAt = null, discountedCents = null, amountCents, nextCharge, nextCycle, periodEnd } = subscription;
  const isLast =
    discountedCents !== null && discountedCents < amountCents && !nextCycle && nextCharge?.amountCents === amountCents;
  return isLast ? periodEnd : discountEndsAt;
}

/** For a consent. A form can be left open past midnight, so it names the day that it counts from. */
export const discountEndWording = (now: Date, endsAt: Date, timeZone: string): string =>
  `If I subscribe on ${formatDate(now, timeZone)}, the discount ends on ${formatDate(endsAt, timeZone)}.`;
