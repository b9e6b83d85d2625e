import type Stripe from 'stripe';
import type { PaymentsPort, PaidPack } from '#ports/server/payments.ts';
import type { Dispute, Payment } from '#ports/server/provider-records.ts';
import { isMissing } from './errors.ts';
import { paysInvoice, subscriptionIdOf } from './invoices.ts';
import { everyPage, idOrNull, PAGE, toDate } from './objects.ts';
import { refundsOf } from './refunds.ts';

export const isCollected = (charge: Stripe.Charge): boolean => charge.status === 'succeeded' && charge.captured;

const summarize = (charge: Stripe.Charge) => ({
  id: charge.id,
  customerId: idOrNull(charge.customer),
  paidAt: toDate(charge.created),
  amountCents: charge.amount,
  currency: charge.currency,
  refundedCents: charge.amount_refunded,
});

function describeDispute({ id, amount, status }: Stripe.Dispute): Dispute[] {
  // A warning is a bank's question, and no money has moved.
  if (status.startsWith('warning_')) return [];
  if (status === 'won' || status === 'prevented') return [{ id, amountCents: amount, status: 'won' }];
  return [{ id, amountCents: amount, status: status === 'lost' || status.startsWith('appeal_') ? 'lost' : 'open' }];
}

export async function findDispute(stripe: Stripe, id: string): Promise<Dispute | null> {
  try {
    return describeDispute(await stripe.disputes.retrieve(id))[0] ?? null;
  } catch (error) {
    if (isMissing(error)) return null;
    throw error;
  }
}

export async function listDisputes(stripe: Stripe, paymentId: string): Promise<Dispute[]> {
  try {
    const newestFirst = await everyPage(stripe.disputes.list({ charge: paymentId, ...PAGE }));
    return newestFirst.toReversed().flatMap(describeDispute);
  } catch (error) {
    if (isMissing(error)) return [];
    throw error;
  }
}

function methodOf({ payment_method_details: details }: Stripe.Charge): Payment['method'] {
  const { brand, last4 } = details?.card ?? {};
  return brand && last4 ? { brand, last4 } : details && { type: details.type };
}

/** A credit balance can pay a part of an invoice, and then the payment holds only its share of the tax. */
function taxIn({ amount }: Stripe.Charge, { total, total_taxes: taxes }: Stripe.Invoice): number {
  const taxCents = (taxes ?? []).reduce((sum, tax) => sum + tax.amount, 0);
  return amount < total ? Math.round((taxCents * amount) / total) : Math.max(taxCents, 0);
}

export async function describePayment(
  stripe: Stripe,
  charge: Stripe.Charge,
  { invoices, packSessions }: { invoices: Stripe.Invoice[]; packSessions: Stripe.Checkout.Session[] },
): Promise<Payment> {
  const intentId = idOrNull(charge.payment_intent);
  const invoice = invoices.find((each) => paysInvoice(charge, each));
  const pack = packSessions.find((each) => intentId && idOrNull(each.payment_intent) === intentId);
  const disputes = charge.disputed ? await listDisputes(stripe, charge.id) : [];
  return {
    ...summarize(charge),
    taxCents: invoice ? taxIn(charge, invoice) : (pack?.total_details?.amount_tax ?? 0),
    method: methodOf(charge),
    invoice:
      invoice?.number && invoice.hosted_invoice_url
        ? { number: invoice.number, url: invoice.hosted_invoice_url }
        : null,
    refunds: await refundsOf(stripe, charge),
    disputes,
    subscriptionId: invoice ? subscriptionIdOf(invoice) : null,
    packSessionId: pack?.id ?? null,
  };
}

export function describePack(session: Stripe.Checkout.Session, payments: Payment[]): PaidPack[] {
  const sold = { sessionId: session.id, credits: Number(session.metadata?.credits) || null };
  if (session.payment_status === 'unpaid') return [];
  // A code that makes it free leaves no PaymentIntent.
  if (session.amount_total === 0) return [{ ...sold, amountCents: 0, refundedCents: 0, disputes: [] }];
  return payments
    .filter((payment) => payment.packSessionId === session.id)
    .map(({ amountCents, refundedCents, disputes }) => ({ ...sold, amountCents, refundedCents, disputes }));
}

export async function listPayments(stripe: Stripe, after: string | null): ReturnType<PaymentsPort['listPayments']> {
  const page = await stripe.charges.list({ starting_after: after ?? undefined, ...PAGE });
  return {
    payments: page.data.filter(isCollected).map((charge) => ({ ...summarize(charge), disputed: charge.disputed })),
    next: page.has_more ? idOrNull(page.data.at(-1)) : null,
  };
}
