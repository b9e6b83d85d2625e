import type { BillingSnapshot, PaidPack, ProviderSubscription } from '#ports/server/payments.ts';
import type { Hold, NextCharge, OpenRenewal, PaidPeriod, Payment } from '#ports/server/provider-records.ts';
import { cardCharged, chosenCard } from './cards.ts';
import { refundedCents } from './charges.ts';
import { openRenewalOf } from './collecting.ts';
import { amountDueCents, invoiceNumber, invoicesOf, paidThrough, periodInvoice } from './invoices.ts';
import { pagePath } from './page-paths.ts';
import { nextTerms } from './periods.ts';
import { billFor, couponAt, subtotalCents, totalCents } from './pricing.ts';
import type { Charge, Checkout, Customer, Subscription } from './records.ts';
import { isRunning } from './subscriptions.ts';
import { dateOrNull, toDate } from './time.ts';

const STATUSES = {
  incomplete: 'incomplete',
  trialing: 'active',
  active: 'active',
  past_due: 'past_due',
  canceled: 'ended',
  incomplete_expired: 'ended',
} as const;

export function nextChargeOf(subscription: Subscription): NextCharge {
  const { offer, quantity, discount, tax } = nextTerms(subscription);
  const bill = billFor({ offer, quantity, coupon: couponAt(discount, subscription.periodEnd) });
  return { amountCents: totalCents(bill), taxAdded: tax && !offer.taxIncluded };
}

function includedTaxShareOf(customer: Customer, subscription: Subscription): number {
  const latest = invoicesOf(customer, subscription).findLast((each) => each.status === 'paid' && totalCents(each) > 0);
  return latest?.offer.taxIncluded ? latest.taxCents / totalCents(latest) : 0;
}

const discountEndOf = ({ discount, nextOffer, periodEnd }: Subscription): Date | null =>
  discount && !nextOffer && couponAt(discount, periodEnd) ? dateOrNull(discount.endsAt) : null;

function holdOn(customer: Customer, subscription: Subscription): Hold | null {
  if (subscription.pause) return 'paused';
  if (subscription.status === 'trialing') return 'trial';
  if (subscription.sendsInvoices) return 'invoices';
  const invoice = periodInvoice(customer, subscription);
  if (invoice?.status === 'void' || invoice?.status === 'uncollectible') return 'written-off';
  return invoice?.status === 'draft' && invoice.nextAttemptAt === null ? 'unknown' : null;
}

function describeOpenRenewal(customer: Customer, subscription: Subscription): OpenRenewal | null {
  const invoice = openRenewalOf(customer, subscription);
  if (!invoice) return null;
  return {
    invoiceId: invoice.id,
    amountCents: amountDueCents(invoice),
    needsConfirmation: invoice.needsConfirmation,
    hasUntriedCard: (chosenCard(customer, subscription)?.id ?? null) !== invoice.failedCardId,
  };
}

const paidPeriodsOf = (customer: Customer, subscription: Subscription): PaidPeriod[] =>
  invoicesOf(customer, subscription)
    .filter(({ status }) => status === 'paid')
    .map(({ id, createdAt, periodEnd, offer, balanceCents }) => ({
      start: toDate(createdAt),
      end: toDate(periodEnd),
      cycle: offer.cycle ?? 'monthly',
      paymentId: customer.charges.find(({ invoiceId }) => invoiceId === id)?.id ?? null,
      ...(balanceCents > 0 && { balanceCents }),
    }));

function describeCheckout(
  customer: Customer,
  { checkoutId, startedAt }: Subscription,
): ProviderSubscription['checkout'] {
  const checkout = customer.checkouts.find(({ id }) => id === checkoutId);
  if (!checkout) return null;
  const wording = checkout.consentWording;
  return { sessionId: checkout.id, consent: wording === null ? null : { wording, acceptedAt: toDate(startedAt) } };
}

function describeSubscription(customer: Customer, subscription: Subscription): ProviderSubscription {
  const { id, offer, cancelAt } = subscription;
  const running = isRunning(subscription);
  const present = periodInvoice(customer, subscription);
  return {
    id,
    status: STATUSES[subscription.status],
    cycle: offer.cycle ?? 'monthly',
    nextCycle: subscription.nextOffer?.cycle ?? null,
    nextAmountCents: subscription.nextOffer?.amountCents ?? null,
    amountCents: offer.amountCents,
    currency: offer.currency,
    tax: offer.taxIncluded ? 'included' : subscription.tax,
    includedTaxShare: includedTaxShareOf(customer, subscription),
    startedAt: toDate(subscription.startedAt),
    periodStart: toDate(subscription.periodStart),
    periodEnd: toDate(subscription.periodEnd),
    paidThrough: dateOrNull(paidThrough(customer, subscription)),
    cancelAt: running ? dateOrNull(cancelAt) : null,
    cancelRequestedAt: dateOrNull(subscription.cancelRequestedAt),
    endedAt: dateOrNull(subscription.endedAt),
    checkout: describeCheckout(customer, subscription),
    paidPeriods: paidPeriodsOf(customer, subscription),
    nextCharge: running && cancelAt === null ? nextChargeOf(subscription) : null,
    discountEndsAt: running && cancelAt === null ? discountEndOf(subscription) : null,
    discountedCents: running && present?.discountCents ? subtotalCents(present) - present.discountCents : null,
    openRenewal: describeOpenRenewal(customer, subscription),
    hold: running ? holdOn(customer, subscription) : null,
    oddities: subscription.quantity === 1 ? [] : ['quantity'],
  };
}

const disputesOf = ({ disputes }: Charge) =>
  disputes.map(({ id, amountCents, status }) => ({ id, amountCents, status }));

function describePack({ charges }: Customer, { id: sessionId, offer }: Checkout): PaidPack {
  const credits = offer.credits ?? null;
  const charge = charges.find(({ checkoutId }) => checkoutId === sessionId);
  if (!charge) return { sessionId, credits, amountCents: 0, refundedCents: 0, disputes: [] };
  return {
    sessionId,
    credits,
    amountCents: charge.amountCents,
    refundedCents: refundedCents(charge),
    disputes: disputesOf(charge),
  };
}

function invoiceOf(customer: Customer, charge: Charge, origin: string): Pick<Payment, 'taxCents' | 'invoice'> {
  const invoice = customer.invoices.find(({ id }) => id === charge.invoiceId);
  if (!invoice) return { taxCents: 0, invoice: null };
  const share = Math.min(1, charge.amountCents / totalCents(invoice));
  return {
    taxCents: invoice.taxCents > 0 ? Math.round(invoice.taxCents * share) : 0,
    invoice: { number: invoiceNumber(customer, invoice), url: origin + pagePath('invoice', invoice.id) },
  };
}

export const describePayment = (customer: Customer, charge: Charge): Omit<Payment, 'taxCents' | 'invoice'> => ({
  id: charge.id,
  customerId: customer.id,
  paidAt: toDate(charge.createdAt),
  amountCents: charge.amountCents,
  currency: charge.offer?.currency ?? 'usd',
  method: cardCharged(customer, charge),
  refundedCents: refundedCents(charge),
  refunds: charge.refunds.map(({ id, amountCents, status, createdAt, failedAt = createdAt }) => ({
    id,
    amountCents,
    status,
    at: toDate(createdAt),
    ...(status === 'failed' && { failedAt: toDate(failedAt) }),
  })),
  disputes: disputesOf(charge),
  subscriptionId: customer.invoices.find(({ id }) => id === charge.invoiceId)?.subscriptionId ?? null,
  packSessionId: charge.offer?.cycle ? null : charge.checkoutId,
});

export const snapshotOf = (customer: Customer, now: number, origin: string): BillingSnapshot => ({
  customerDeleted: customer.deleted,
  subscriptions: customer.subscriptions.map((subscription) => describeSubscription(customer, subscription)),
  packs: customer.checkouts
    .filter(({ offer, payment }) => offer.cycle === null && payment === 'paid')
    .map((checkout) => describePack(customer, checkout)),
  payments: customer.charges.map((charge) => ({
    ...describePayment(customer, charge),
    ...invoiceOf(customer, charge, origin),
  })),
  hasPendingPayment: customer.checkouts.some(({ payment }) => payment === 'pending'),
  asOf: toDate(now),
  creditBalanceCents: customer.deleted ? 0 : customer.creditBalanceCents,
});
