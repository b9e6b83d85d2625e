import { cardCharged } from '#adapters/memory/payments/cards.ts';
import { cashMovementsOf, type Movement } from '#adapters/memory/payments/cash-movements.ts';
import { byId } from '#adapters/memory/payments/change.ts';
import { refundedCents } from '#adapters/memory/payments/charges.ts';
import { amountDueCents } from '#adapters/memory/payments/invoices.ts';
import { pagePath } from '#adapters/memory/payments/page-paths.ts';
import type { Charge, Checkout, Customer, Invoice } from '#adapters/memory/payments/records.ts';
import { withPrefix } from '../account.ts';
import { missing } from '../refusals.ts';
import type { Json } from '../schemas.ts';
import type { Lens } from './lens.ts';

export type ListedCharge = Charge & { uncollected?: 'failed' | 'pending' };

const UNREFUNDABLE = { refusesRefunds: true, delaysRefunds: false, refunds: [], disputes: [] };

export const intentIdOf = (charge: Charge): string => withPrefix('pi', charge.invoiceId ?? charge.id);

export const hasIntent = (invoice: Invoice): boolean => invoice.status !== 'draft' && amountDueCents(invoice) > 0;

export const chargeOfInvoice = ({ charges }: Customer, { id }: Invoice): Charge | undefined =>
  charges.find(({ invoiceId }) => invoiceId === id);

/** Stripe lists a decline as a charge too. The sandbox keeps only an invoice's latest. */
function declineOf(invoice: Invoice): ListedCharge[] {
  const { id, offer, createdAt, failedCardId: cardId } = invoice;
  if (cardId === null || invoice.needsConfirmation) return [];
  const purchase = { checkoutId: null, invoiceId: id, offer, cardId, amountCents: amountDueCents(invoice), createdAt };
  return [{ id: withPrefix('ch', id), ...purchase, ...UNREFUNDABLE, uncollected: 'failed' }];
}

/** So it does a payment that the bank has yet to answer. */
function pendingChargeOf({ id, offer, payment, createdAt }: Checkout): ListedCharge[] {
  if (payment !== 'pending') return [];
  const purchase = { checkoutId: id, invoiceId: null, offer, cardId: null, amountCents: offer.amountCents, createdAt };
  return [{ id: withPrefix('ch', id), ...purchase, ...UNREFUNDABLE, uncollected: 'pending' }];
}

/** Oldest first. */
export const chargesOf = (owner: Customer): ListedCharge[] =>
  [...owner.invoices.flatMap(declineOf), ...owner.checkouts.flatMap(pendingChargeOf), ...owner.charges].toSorted(
    (a, b) => a.createdAt - b.createdAt,
  );

const currencyOf = ({ offer }: Pick<Charge, 'offer'>) => offer?.currency ?? 'usd';

export function chargeView({ account, view }: Lens, owner: Customer, charge: ListedCharge) {
  const { id, amountCents, uncollected } = charge;
  const card = cardCharged(owner, charge);
  return view('charge', {
    id,
    customer: owner.id,
    created: charge.createdAt,
    status: uncollected ?? 'succeeded',
    failure_code: uncollected === 'failed' ? 'card_declined' : null,
    paid: !uncollected,
    captured: !uncollected,
    currency: currencyOf(charge),
    amount: amountCents,
    amount_captured: uncollected ? 0 : amountCents,
    amount_refunded: refundedCents(charge),
    refunded: refundedCents(charge) === amountCents,
    disputed: charge.disputes.length > 0,
    payment_intent: intentIdOf(charge),
    payment_method: charge.cardId,
    payment_method_details: card && { type: 'card', card },
    receipt_url: uncollected ? null : account.origin + pagePath('receipt', id),
  });
}

function unpaidState(invoice: Invoice, viewCard: (id: string) => Json): Json {
  const { status, failedCardId: cardId } = invoice;
  if (status === 'paid' || status === 'void') return { status: 'canceled' };
  if (invoice.needsConfirmation) return { status: 'requires_action', payment_method: cardId };
  if (cardId === null) return { status: 'requires_payment_method' };
  // A decline takes the card off the PaymentIntent.
  const error = { type: 'card_error', code: 'card_declined', payment_method: viewCard(cardId) };
  return { status: 'requires_payment_method', last_payment_error: error, latest_charge: withPrefix('ch', invoice.id) };
}

export function intentView({ view }: Lens, owner: Customer, id: string, viewCard: (id: string) => Json) {
  const intent = (paying: Charge | Invoice, amount: number, state: Json) =>
    view('payment_intent', {
      id,
      customer: owner.id,
      created: paying.createdAt,
      currency: currencyOf(paying),
      amount,
      ...state,
    });
  const charge = owner.charges.find((each) => intentIdOf(each) === id);
  if (charge) {
    const { amountCents, cardId } = charge;
    const state = {
      status: 'succeeded',
      amount_received: amountCents,
      latest_charge: charge.id,
      payment_method: cardId,
    };
    return intent(charge, amountCents, state);
  }
  const invoice = byId(owner.invoices.filter(hasIntent), withPrefix('in', id));
  return intent(invoice, amountDueCents(invoice), unpaidState(invoice, viewCard));
}

function chargeWith(owner: Customer, list: 'refunds' | 'disputes', id: string): Charge {
  const charge = owner.charges.find((each) => each[list].some((item) => item.id === id));
  if (!charge) throw missing(id);
  return charge;
}

const aboutCharge = (charge: Charge) => ({
  charge: charge.id,
  payment_intent: intentIdOf(charge),
  currency: currencyOf(charge),
  metadata: {},
});

export function refundView({ view }: Lens, owner: Customer, id: string) {
  const charge = chargeWith(owner, 'refunds', id);
  const { amountCents, createdAt, status } = byId(charge.refunds, id);
  const reversal =
    status === 'failed' ? cashMovementsOf([owner]).findLast(({ sourceId }) => sourceId === id) : undefined;
  const fields = { amount: amountCents, created: createdAt, status, failure_balance_transaction: reversal?.id };
  return view('refund', { id, ...aboutCharge(charge), ...fields });
}

/** The type and the reporting category of a movement, and of what undoes it. */
const BALANCE_WORDS = {
  payment: { done: ['charge', 'charge'], undone: ['payment_failure_refund', 'charge_failure'] },
  refund: { done: ['refund', 'refund'], undone: ['refund_failure', 'refund_failure'] },
  dispute: { done: ['adjustment', 'dispute'], undone: ['adjustment', 'dispute_reversal'] },
};

export function balanceTransactionView({ view }: Lens, movement: Movement) {
  const { id, sourceId: source, kind, amountCents, currency, createdAt: created } = movement;
  const [type, reporting_category] = BALANCE_WORDS[kind][amountCents < 0 ? 'undone' : 'done'];
  const amount = kind === 'payment' ? amountCents : -amountCents;
  return view('balance_transaction', { id, source, type, reporting_category, amount, net: amount, currency, created });
}

export function disputeView({ account, view }: Lens, owner: Customer, id: string) {
  const charge = chargeWith(owner, 'disputes', id);
  const { amountCents, status } = byId(charge.disputes, id);
  const word = account.disputeStatuses.get(id) ?? (status === 'open' ? 'needs_response' : status);
  return view('dispute', { id, ...aboutCharge(charge), amount: amountCents, status: word });
}
