import { GRACE, SECOND } from './terms.ts';

const ms = (seconds) => (seconds === null ? null : seconds * SECOND);

function readCharge(charge, invoices) {
  const invoice = invoices.find(({ id }) => id === charge.invoiceId);
  const refundedCents = charge.refunds.reduce((sum, { amountCents }) => sum + amountCents, 0);
  return {
    id: charge.id,
    sessionId: charge.checkoutId,
    subscriptionId: invoice?.subscriptionId ?? null,
    isUpgrade: invoice?.reason === 'subscription_update',
    paidAt: ms(charge.createdAt),
    from: invoice && ms(invoice.createdAt),
    to: invoice && ms(invoice.periodEnd),
    cents: charge.amountCents,
    refundedCents,
    kept: refundedCents < charge.amountCents,
    disputes: charge.disputes,
  };
}

function readSubscription(subscription, charges) {
  const paid = charges.filter(({ subscriptionId }) => subscriptionId === subscription.id);
  return {
    id: subscription.id,
    sessionId: subscription.checkoutId,
    running: subscription.endedAt === null && paid.length > 0,
    failed: subscription.status === 'past_due',
    cycle: subscription.offer.cycle,
    nextCycle: subscription.nextOffer?.cycle ?? null,
    startedAt: ms(subscription.startedAt),
    periodStart: ms(subscription.periodStart),
    periodEnd: ms(subscription.periodEnd),
    cancelAt: ms(subscription.cancelAt),
    endedAt: ms(subscription.endedAt),
    paidUntil: Math.max(0, ...paid.map(({ to }) => to)),
    charges: paid,
  };
}

/** One customer, from the provider's own records. What is paid for follows from the charges, not from the port. */
export function readCustomer(record) {
  const charges = record.charges.map((charge) => readCharge(charge, record.invoices));
  return {
    id: record.id,
    revision: record.serial,
    deleted: record.deleted,
    cardDeclines: record.cards.at(-1)?.answer === 'declined',
    checkouts: record.checkouts,
    charges,
    packs: charges.filter(({ subscriptionId }) => subscriptionId === null),
    subscriptions: record.subscriptions.map((subscription) => readSubscription(subscription, charges)),
  };
}

/** When Pro ends if nothing more is paid. */
export function lastsUntil({ paidUntil, cancelAt, failed }) {
  if (cancelAt === null) return paidUntil + GRACE;
  return failed ? paidUntil : Math.min(cancelAt, paidUntil + GRACE);
}
