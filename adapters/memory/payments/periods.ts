import type { Offer } from '#ports/server/payments.ts';
import { emit, type Change } from './change.ts';
import type { Subscription } from './records.ts';
import { monthsAfter } from './time.ts';

const monthsPerPeriod = (offer: Offer) => (offer.cycle === 'annual' ? 12 : 1);

export const firstPeriod = (offer: Offer, start: number) => ({
  offer,
  nextOffer: null,
  nextPhase: null,
  anchor: start,
  periodsSinceAnchor: 1,
  periodStart: start,
  periodEnd: monthsAfter(start, monthsPerPeriod(offer)),
});

/** Cuts the present period short. A pending cancellation moves to the new one's end, and a scheduled switch is off. */
export function replacePeriod(change: Change, subscription: Subscription, period: ReturnType<typeof firstPeriod>) {
  Object.assign(subscription, period);
  if (subscription.cancelAt !== null) subscription.cancelAt = period.periodEnd;
  if (subscription.status === 'trialing') subscription.status = 'active';
  emit(change, 'customer.subscription.updated', subscription);
}

/** The subscription's terms in the period after this one. */
export function nextTerms({ offer, quantity, discount, tax, cardId, nextOffer, nextPhase }: Subscription) {
  if (!nextPhase) return { offer: nextOffer ?? offer, quantity, discount, tax, cardId };
  const { keepsDiscount, ...phase } = nextPhase;
  return { offer: nextOffer ?? offer, discount: keepsDiscount ? discount : null, ...phase };
}

export function startNextPeriod(change: Change, subscription: Subscription): void {
  if (subscription.nextOffer) {
    Object.assign(subscription, nextTerms(subscription), firstPeriod(subscription.nextOffer, change.now));
  } else {
    const months = ++subscription.periodsSinceAnchor * monthsPerPeriod(subscription.offer);
    subscription.periodStart = subscription.periodEnd;
    subscription.periodEnd = monthsAfter(subscription.anchor, months);
  }
  if (subscription.status === 'trialing') subscription.status = 'active';
  emit(change, 'customer.subscription.updated', subscription);
}
