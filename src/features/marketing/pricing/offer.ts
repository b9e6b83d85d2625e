import { formatMoney } from '#core/domain/format.ts';
import { CURRENCY, PACK_AMOUNT_CENTS, PACK_CREDITS, PLANS, TIER_CREDITS, TRIAL_DAYS } from '#core/domain/plans.ts';
import { plusTax } from '#src/settings.ts';

/** A price as an advertisement has it: $10, but $4.99. */
export const price = (amountCents: number): string => formatMoney(amountCents, CURRENCY).replace(/\.00$/, '');

export const MONTHLY = PLANS['pro-monthly'];
export const ANNUAL = PLANS['pro-annual'];

export const PACK_OFFER = `${price(PACK_AMOUNT_CENTS)} per ${PACK_CREDITS}${plusTax}`;
export const TRIAL_OFFER = `${TRIAL_DAYS / 7} week Pro trial`;
export const FREE_OFFER = `Free, with ${TIER_CREDITS.free} credits a month and a ${TRIAL_OFFER}. No card.`;
