import { DAY, discounted, monthStart, SECOND } from './terms.ts';

// The provider's own records, read without the port. What is paid for follows from the invoices and the charges.

const ms = (seconds) => (seconds === null ? null : seconds * SECOND);

function readCharge(charge) {
  const refunds = charge.refunds.filter(({ status }) => status === 'succeeded');
  const refundedCents = refunds.reduce((sum, { amountCents }) => sum + amountCents, 0);
  return {
    id: charge.id,
    sessionId: charge.checkoutId,
    invoiceId: charge.invoiceId,
    paidAt: ms(charge.createdAt),
    cardId: charge.cardId,
    cents: charge.amountCents,
    refunds,
    everyRefund: charge.refunds,
    refundedCents,
    kept: refundedCents < charge.amountCents,
    hadRefundFail: refunds.length < charge.refunds.length,
    refusesRefunds: charge.refusesRefunds,
    disputes: charge.disputes,
    chargedBack: charge.disputes.some(({ status }) => status === 'lost'),
  };
}

function readInvoice(invoice, charges) {
  const netCents = invoice.offer.amountCents * invoice.quantity - invoice.discountCents - invoice.creditCents;
  const addedCents = invoice.offer.taxIncluded ? 0 : invoice.taxCents;
  return {
    id: invoice.id,
    subscriptionId: invoice.subscriptionId,
    sessionId: invoice.checkoutId,
    status: invoice.status,
    isRenewal: invoice.reason === 'subscription_cycle',
    from: ms(invoice.createdAt),
    to: ms(invoice.periodEnd),
    cycle: invoice.offer.cycle,
    listCents: invoice.offer.amountCents,
    subtotalCents: invoice.offer.amountCents * invoice.quantity,
    discountCents: invoice.discountCents,
    /** Before added tax and the customer's balance. */
    netCents,
    addedCents,
    taxCents: invoice.taxCents,
    balanceCents: invoice.balanceCents,
    dueCents: netCents + addedCents - invoice.balanceCents,
    declined: invoice.status === 'open' && invoice.failedAttempts > 0,
    needsConfirmation: invoice.needsConfirmation,
    failedCardId: invoice.failedCardId,
    charge: charges.find(({ invoiceId }) => invoiceId === invoice.id) ?? null,
  };
}

/** A month from 28 February can run to 31 March. */
function isWhole({ from, to, cycle }) {
  const over = to - monthStart(from, cycle === 'annual' ? 12 : 1);
  return over >= 0 && over <= 3 * DAY;
}

/** The starts of the paid months or years that neither follow on from the last one nor change the billing cycle. */
const restartsIn = (periods) =>
  periods
    .filter((period, index) => {
      const last = periods[index - 1];
      if (last?.cycle !== period.cycle || last.to === period.to) return false;
      return !(last.to === period.from && isWhole(last)) && isWhole(period);
    })
    .map(({ from }) => from);

function nextCentsOf({ offer, nextOffer, nextPhase, quantity, discount, periodEnd }) {
  const lasts = discount && nextPhase?.keepsDiscount !== false && periodEnd < (discount.endsAt ?? Infinity);
  return discounted(
    (nextOffer ?? offer).amountCents * (nextPhase?.quantity ?? quantity),
    lasts ? discount.coupon.percentOff : 0,
  );
}

function readSubscription(subscription, allInvoices, { cards, defaultCardId }) {
  const invoices = allInvoices.filter(({ subscriptionId }) => subscriptionId === subscription.id);
  const periods = invoices.filter(({ status }) => status === 'paid');
  const periodEnd = ms(subscription.periodEnd);
  const present = invoices.findLast(({ to }) => to === periodEnd);
  const writtenOff = ['void', 'uncollectible'].includes(present?.status);
  const held = Boolean(subscription.pause) || subscription.status === 'trialing' || subscription.sendsInvoices;
  const failed = subscription.status === 'past_due' && !held && !writtenOff;
  const declined = failed ? invoices.findLast((invoice) => invoice.declined) : undefined;
  // The newest card is the writer's choice if it is set to be charged, or has paid for this subscription.
  const newestId = cards.at(-1)?.id;
  const isChosen = [defaultCardId, subscription.cardId, ...periods.map(({ charge }) => charge?.cardId)].includes(
    newestId,
  );
  return {
    id: subscription.id,
    sessionId: subscription.checkoutId,
    running: subscription.endedAt === null && periods.length > 0,
    paused: Boolean(subscription.pause),
    /** No card is being charged, because of something that the operator did. */
    held: held || writtenOff,
    odd: subscription.quantity !== 1,
    failed,
    dueCents: declined?.dueCents ?? null,
    needsConfirmation: declined?.needsConfirmation ?? false,
    hasUntriedCard: declined !== undefined && isChosen && declined.failedCardId !== newestId,
    chargedBack: periods.some(({ charge }) => charge?.chargedBack),
    cycle: subscription.offer.cycle,
    nextCycle: subscription.nextOffer?.cycle ?? null,
    listCents: subscription.offer.amountCents,
    nextCents: subscription.cancelAt === null ? nextCentsOf(subscription) : null,
    discountedCents: present?.discountCents > 0 ? present.subtotalCents - present.discountCents : null,
    nextListCents: (subscription.nextOffer ?? subscription.offer).amountCents,
    tax: subscription.offer.taxIncluded ? 'included' : subscription.tax,
    startedAt: ms(subscription.startedAt),
    periodStart: ms(subscription.periodStart),
    periodEnd,
    cancelAt: ms(subscription.cancelAt),
    cancelledAt: ms(subscription.cancelRequestedAt),
    endedAt: ms(subscription.endedAt),
    paidUntil: periods.at(-1)?.to ?? 0,
    restarts: restartsIn(periods),
    periods,
    invoices,
  };
}

const NOTHING_CHARGED = { cents: 0, refundedCents: 0, disputes: [] };

export function readCustomer(record) {
  const charges = record.charges.map(readCharge);
  const invoices = record.invoices.map((invoice) => readInvoice(invoice, charges));
  return {
    id: record.id,
    revision: record.serial,
    deleted: record.deleted,
    balanceCents: record.deleted ? 0 : record.creditBalanceCents,
    restorations: record.restorations ?? [],
    newestCard: record.cards.at(-1),
    checkouts: record.checkouts,
    charges,
    invoices,
    packs: record.checkouts
      .filter(({ offer, payment }) => offer.cycle === null && payment === 'paid')
      .map(({ id }) => ({ ...(charges.find(({ sessionId }) => sessionId === id) ?? NOTHING_CHARGED), sessionId: id })),
    subscriptions: record.subscriptions.map((each) => readSubscription(each, invoices, record)),
  };
}

export const subscriptionsOf = (customers) => customers.flatMap(({ subscriptions }) => subscriptions);

/** Whether the customer has been charged, or is owed something that a code paid for. */
export const hasPaid = ({ charges, packs, subscriptions }) =>
  charges.length + packs.length > 0 || subscriptions.some(({ running }) => running);
