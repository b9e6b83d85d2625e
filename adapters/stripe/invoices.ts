import type Stripe from 'stripe';
import type { Invoice } from '#ports/invoice.ts';
import type { PaymentRefund } from '#ports/server/provider-records.ts';
import { emptyIfDeleted } from './deleted-customers.ts';
import { unlessAlready } from './errors.ts';
import { everyPage, expanded, idOf, idOrNull, PAGE } from './objects.ts';
import { refundsOf } from './refunds.ts';

async function newestIssued(stripe: Stripe, customer: string, limit: number): Promise<Stripe.Invoice[]> {
  const invoices: Stripe.Invoice[] = [];
  const query = { customer, expand: ['data.payments'], limit: Math.min(limit + 1, PAGE.limit) };
  for await (const invoice of stripe.invoices.list(query)) {
    if (invoice.status !== 'draft') invoices.push(invoice);
    if (invoices.length === limit) break;
  }
  return invoices;
}

export async function listInvoices(stripe: Stripe, customerId: string, limit: number): Promise<Invoice[]> {
  const [invoices, charges] = await Promise.all([
    emptyIfDeleted(stripe, customerId, newestIssued(stripe, customerId, limit)),
    // An invoice stays `paid` after a refund, which only its charge shows.
    emptyIfDeleted(
      stripe,
      customerId,
      everyPage(stripe.charges.list({ customer: customerId, expand: ['data.refunds'], ...PAGE })),
    ),
  ]);
  const refunds = await Promise.all(charges.map(async (charge) => ({ charge, all: await refundsOf(stripe, charge) })));
  const refunded = (invoice: Stripe.Invoice, status: PaymentRefund['status']) =>
    refunds
      .flatMap(({ charge, all }) => (paysInvoice(charge, invoice) ? all : []))
      .reduce((sum, refund) => sum + (refund.status === status ? refund.amountCents : 0), 0);
  return invoices.map((invoice) => ({
    id: invoice.id,
    number: invoice.number,
    created: invoice.created,
    amountPaid: invoice.amount_paid,
    amountRefunded: refunded(invoice, 'succeeded'),
    amountRefundPending: refunded(invoice, 'pending'),
    currency: invoice.currency,
    status: invoice.status ?? 'unknown',
    invoicePdfUrl: invoice.invoice_pdf ?? null,
    amountDue: invoice.amount_due,
    payUrl: invoice.status === 'open' ? (invoice.hosted_invoice_url ?? null) : null,
  }));
}

export const subscriptionIdOf = (invoice: Stripe.Invoice): string | null =>
  idOrNull(invoice.parent?.subscription_details?.subscription);

/** An invoice comes with ten lines, and one-off items and prorations are listed before the period that it sells. */
async function withEveryLine(stripe: Stripe, invoice: Stripe.Invoice): Promise<Stripe.Invoice> {
  if (!invoice.lines.has_more) return invoice;
  const data = await everyPage(stripe.invoices.listLineItems(invoice.id, PAGE));
  return { ...invoice, lines: { ...invoice.lines, data, has_more: false } };
}

/** Oldest first, each with its lines and payments. */
export async function fetchInvoices(
  stripe: Stripe,
  owner: { customer: string } | { subscription: string },
): Promise<Stripe.Invoice[]> {
  const invoices = await everyPage(stripe.invoices.list({ ...owner, expand: ['data.payments'], ...PAGE }));
  return Promise.all(invoices.toReversed().map((invoice) => withEveryLine(stripe, invoice)));
}

export const listByStatus = (stripe: Stripe, subscription: string, status: Stripe.InvoiceListParams.Status) =>
  everyPage(stripe.invoices.list({ subscription, status, ...PAGE }));

const intentIdsOf = (invoice: Stripe.Invoice): string[] =>
  (invoice.payments?.data ?? []).flatMap(({ payment }) => idOrNull(payment.payment_intent) ?? []);

/** A charge does not name its invoice. They share a PaymentIntent. */
export const paysInvoice = (charge: Stripe.Charge, invoice: Stripe.Invoice): boolean =>
  intentIdsOf(invoice).some((id) => id === idOrNull(charge.payment_intent));

/** The payment that Stripe itself tries to collect. */
export async function fetchAttempt(stripe: Stripe, invoice: Stripe.Invoice): Promise<Stripe.PaymentIntent | null> {
  const id = idOrNull(invoice.payments?.data.find((each) => each.is_default)?.payment.payment_intent);
  return id ? stripe.paymentIntents.retrieve(id) : null;
}

/** With the cardholder away, a bank's wish for 3D Secure can also come as a decline. */
export const needsConfirmation = (attempt: Stripe.PaymentIntent | null): boolean =>
  attempt?.status === 'requires_action' || attempt?.last_payment_error?.code === 'authentication_required';

export const voidInvoice = (stripe: Stripe, id: string): Promise<void> =>
  unlessAlready(stripe.invoices.voidInvoice(id), async () => (await stripe.invoices.retrieve(id)).status !== 'open');

function successfulCharge(intent: string | Stripe.PaymentIntent | null | undefined): Stripe.Charge | null {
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
  const [charge] =
    session.invoice && !session.payment_intent
      ? await chargesOfInvoice(stripe, idOf(session.invoice))
      : [successfulCharge(session.payment_intent)];
  return charge?.receipt_url ?? null;
}
