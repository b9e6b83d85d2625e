import type { BillingCycle, PricingId, Tier } from '#ports/records/account.ts';
import type { Offer } from '#ports/server/payments.ts';
import { formatMoney } from './format.ts';

export const CURRENCY = 'usd';
export const TRIAL_DAYS = 14;
export const GRACE_DAYS = 7;

/** How long before an annual renewal its reminder is mailed. The license page promises it. */
export const ANNUAL_NOTICE_DAYS = 30;
export const PACK_CREDITS = 100;

/** Plan credits per month, or for the whole of the trial. */
export const TIER_CREDITS: Record<Tier, number> = { free: 15, trial: 100, pro: 250 };

export const PLANS = {
  'pro-monthly': { name: 'Pro', cycle: 'monthly', interval: 'month', amountCents: 1000 },
  'pro-annual': { name: 'Pro Annual', cycle: 'annual', interval: 'year', amountCents: 10_000 },
} as const satisfies Record<PricingId, { name: string; cycle: BillingCycle; interval: string; amountCents: number }>;

export const PACK_AMOUNT_CENTS = 499;

export const pricingIdOf = (cycle: BillingCycle): PricingId => `pro-${cycle}`;

export const planOf = (cycle: BillingCycle) => PLANS[pricingIdOf(cycle)];

export const isPricingId = (id: string): id is PricingId => Object.hasOwn(PLANS, id);

/** Everything on sale, as a payment provider has to know it. */
export function catalogue(suiteName: string): Offer[] {
  const pro = (cycle: BillingCycle): Offer => ({
    lookupKey: pricingIdOf(cycle),
    productName: `${suiteName} Pro`,
    amountCents: planOf(cycle).amountCents,
    currency: CURRENCY,
    cycle,
  });
  const pack: Offer = {
    lookupKey: 'credit-pack',
    productName: `${PACK_CREDITS} add-on credits`,
    amountCents: PACK_AMOUNT_CENTS,
    currency: CURRENCY,
    cycle: null,
  };
  return [pro('monthly'), pro('annual'), pack];
}

/** What a subscriber agrees to. It is stored with each consent, so it can change without rewriting the past. */
export function consentWording(pricingId: PricingId): string {
  const { name, amountCents, interval } = PLANS[pricingId];
  return (
    `I agree that ${name} renews automatically at ${formatMoney(amountCents, CURRENCY)} every ${interval}, ` +
    'charged to my payment method, until I cancel. I can cancel online at any time under Current Plan in my ' +
    'profile, and keep Pro until the end of the period I have paid for.'
  );
}
