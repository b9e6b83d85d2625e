import type Stripe from 'stripe';
import type { Invoice } from '#ports/callables.ts';
import { emptyIfDeleted } from './deleted-customers.ts';
import { everyPage, expanded, idOf, PAGE } from './objects.ts';

async function newestIssued(stripe: Stripe, customer: string, limit: number): Promise<Stripe.Invoice[]> {
  const invoices: Stripe.Invoice[] = [];
  for await (const invoice of stripe.invoices.list({ customer, limit: Math.min(limit + 1, PAGE.limit) })) {
    if (invoice.status !== 'draft') invoices.push(invoice);
    if (invoices.length === limit) break;
  }
  return invoices;
}

export async function listInvoices(stripe: Stripe, customerId: string, limit: number): Promise<Invoice[]> {
  const invoices = await emptyIfDeleted(stripe, customerId, newestIssued(stripe, customerId, limit));
  return invoices.map((invoice) => ({
    id: invoice.id,
    number: invoice.number,
    created: invoice.created,
    amountPaid: invoice.amount_paid,
    currency: invoice.currency,
    status: invoice.status ?? 'unknown',
    invoicePdfUrl: invoice.invoice_pdf ?? null,
  }));
}

/** In seconds. The lines say what was paid for: an invoice's own `period_end` looks back at the period before. */
export async function findPaidThrough(stripe: Stripe, subscription: string): Promise<number | null> {
  const { data } = await stripe.invoices.list({ subscription, status: 'paid', limit: 1 });
  const ends = data.flatMap((invoice) => invoice.lines.data.map((line) => line.period.end));
  return ends.length > 0 ? Math.max(...ends) : null;
}

export function successfulCharge(intent: string | Stripe.PaymentIntent | null | undefined): Stripe.Charge | null {
  const charge = expanded(expanded(intent)?.latest_charge);
  return charge?.status === 'succeeded' ? charge : null;
}

export async function chargesOfInvoice(stripe: Stripe, invoice: string): Promise<Stripe.Charge[]> {
  const expand = ['data.payment.payment_intent.latest_charge'];
  const payments = await everyPage(stripe.invoicePayments.list({ invoice, status: 'paid', expand, ...PAGE }));
  return payments.flatMap(({ payment }) => successfulCharge(payment.payment_intent) ?? []);
}

export async function findReceiptUrl(stripe: Stripe, sessionId: string): Promise<string | null> {
  const session = await stripe.checkout.sessions.retrieve(sessionId, { expand: ['payment_intent.latest_charge'] });
  const [charge] = session.invoice
    ? await chargesOfInvoice(stripe, idOf(session.invoice))
    : [successfulCharge(session.payment_intent)];
  return charge?.receipt_url ?? null;
}
