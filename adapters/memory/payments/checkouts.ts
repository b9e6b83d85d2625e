import { judgeCard, TEST_CARDS } from './cards.ts';
import { emit, newId, refusal, requireCustomer, type Change } from './change.ts';
import { takePayment } from './charges.ts';
import { invoicesOf, payInvoice } from './invoices.ts';
import type { Checkout } from './records.ts';
import { endSubscription, startSubscription } from './subscriptions.ts';
import { DAY_SECONDS } from './time.ts';

export interface PaymentAttempt {
  /** By default, the card that pays. */
  cardNumber?: string;
  /** Whether the terms are ticked. By default they are. */
  consent?: boolean;
  /** Completes the checkout and leaves the payment to `settleCheckout`. */
  settleLater?: boolean;
}

export type PaymentOutcome = 'paid' | 'pending' | 'declined' | 'unknown-card' | 'consent-missing' | 'not-open';

type Order = Pick<Checkout, 'offer' | 'consentWording' | 'successUrl' | 'cancelUrl'>;

export function openCheckout(change: Change, order: Order): Checkout {
  requireCustomer(change);
  const checkout: Checkout = {
    id: newId(change, 'cs'),
    ...order,
    status: 'open',
    payment: 'none',
    createdAt: change.now,
    expiresAt: change.now + DAY_SECONDS,
  };
  change.customer.checkouts.push(checkout);
  return checkout;
}

export function expireCheckout(change: Change, checkout: Checkout): void {
  if (checkout.status !== 'open') return;
  checkout.status = 'expired';
  emit(change, 'checkout.session.expired', checkout);
}

const subscriptionOf = ({ customer }: Change, checkout: Checkout) =>
  customer.subscriptions.find((subscription) => subscription.checkoutId === checkout.id);

function collect(change: Change, checkout: Checkout): void {
  checkout.payment = 'paid';
  const subscription = subscriptionOf(change, checkout);
  if (subscription) {
    change.customer.cardDeclines = false;
    for (const invoice of invoicesOf(change.customer, subscription)) payInvoice(change, invoice);
  } else {
    const { id, offer } = checkout;
    takePayment(change, { checkoutId: id, invoiceId: null, offer, amountCents: offer.amountCents });
  }
}

export function payCheckout(change: Change, checkout: Checkout, attempt: PaymentAttempt): PaymentOutcome {
  const { cardNumber = TEST_CARDS.pays, consent = true, settleLater = false } = attempt;
  if (checkout.status !== 'open') return 'not-open';
  const card = judgeCard(cardNumber);
  if (card === 'unknown') return 'unknown-card';
  if (checkout.consentWording !== null && !consent) return 'consent-missing';
  if (card === 'declined') return 'declined';

  checkout.status = 'complete';
  checkout.payment = 'pending';
  if (checkout.offer.cycle) startSubscription(change, checkout);
  if (!settleLater) collect(change, checkout);
  emit(change, 'checkout.session.completed', checkout);
  return settleLater ? 'pending' : 'paid';
}

export function settleCheckout(change: Change, checkout: Checkout, outcome: 'paid' | 'failed'): void {
  if (checkout.payment !== 'pending') throw refusal('This checkout has no payment pending.');
  if (outcome === 'paid') {
    collect(change, checkout);
    return emit(change, 'checkout.session.async_payment_succeeded', checkout);
  }
  checkout.payment = 'failed';
  const subscription = subscriptionOf(change, checkout);
  if (subscription) endSubscription(change, subscription);
  emit(change, 'checkout.session.async_payment_failed', checkout);
}
