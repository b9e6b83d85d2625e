import type { BillingSnapshot, PaidPack, ProviderSubscription } from '#ports/server/payments.ts';
import { byId } from './change.ts';
import { refundedCents } from './charges.ts';
import { paidThrough } from './invoices.ts';
import type { Charge, Customer, Subscription } from './records.ts';
import { toDate } from './time.ts';

const dateOrNull = (seconds: number | null) => (seconds === null ? null : toDate(seconds));

function describeSubscription(customer: Customer, subscription: Subscription): ProviderSubscription {
  const { id, status, offer, checkoutId } = subscription;
  const wording = byId(customer.checkouts, checkoutId).consentWording;
  const startedAt = toDate(subscription.startedAt);
  const hasEnded = status === 'canceled' || status === 'incomplete_expired';
  return {
    id,
    status: hasEnded ? 'ended' : status,
    cycle: offer.cycle ?? 'monthly',
    nextCycle: subscription.nextOffer?.cycle ?? null,
    amountCents: offer.amountCents,
    currency: offer.currency,
    startedAt,
    periodStart: toDate(subscription.periodStart),
    periodEnd: toDate(subscription.periodEnd),
    paidThrough: dateOrNull(paidThrough(customer, subscription)),
    cancelAt: hasEnded ? null : dateOrNull(subscription.cancelAt),
    checkout: { sessionId: checkoutId, consent: wording === null ? null : { wording, acceptedAt: startedAt } },
  };
}

function describePack(charge: Charge): PaidPack[] {
  const { checkoutId, invoiceId, amountCents, disputes } = charge;
  if (checkoutId === null || invoiceId !== null) return [];
  return [{ sessionId: checkoutId, amountCents, refundedCents: refundedCents(charge), disputes }];
}

export const snapshotOf = (customer: Customer): BillingSnapshot => ({
  customerDeleted: customer.deleted,
  subscriptions: customer.subscriptions.map((subscription) => describeSubscription(customer, subscription)),
  packs: customer.charges.flatMap(describePack),
});
