import { byId } from '#adapters/memory/payments/change.ts';
import { refund, refundableCents, refundedCents } from '#adapters/memory/payments/charges.ts';
import { voidInvoice } from '#adapters/memory/payments/invoices.ts';
import { endSubscription } from '#adapters/memory/payments/subscriptions.ts';
import { customerToList, pageOf } from './lists.ts';
import { refuseIf } from './refusals.ts';
import { withPrefix } from './views.ts';

function listInvoices({ account, views, params }) {
  const { subscription, status } = params;
  const customer = subscription
    ? account.record('subscriptions', subscription)[0]
    : customerToList(account, params.customer);
  const found = customer.invoices.filter(
    (invoice) =>
      [undefined, invoice.subscriptionId].includes(subscription) && [undefined, invoice.status].includes(status),
  );
  return pageOf(found, params, ({ id }) => views.retrieve(id));
}

function voidOne({ account, views, id }) {
  account.changeRecord('invoices', id, (change, invoice) => {
    const subscription = byId(change.customer.subscriptions, invoice.subscriptionId);
    // Voiding its first invoice is the end of a subscription that was never paid.
    if (subscription.status === 'incomplete') endSubscription(change, subscription);
    else voidInvoice(change, invoice);
  });
  return views.retrieve(id);
}

function listInvoicePayments({ account, views, params }) {
  const [customer, invoice] = account.record('invoices', params.invoice);
  const charges = customer.charges.filter((charge) => charge.invoiceId === invoice.id);
  return pageOf(charges, params, (charge) =>
    views.view('invoice_payment', {
      id: withPrefix('inpay', charge.id),
      invoice: invoice.id,
      status: 'paid',
      payment: { type: 'payment_intent', payment_intent: withPrefix('pi', charge.id) },
    }),
  );
}

function listCharges({ account, views, params }) {
  const { charges } = customerToList(account, params.customer);
  const found = charges.filter((charge) => charge.createdAt > (params.created?.gt ?? 0));
  return pageOf(found, params, ({ id }) => views.retrieve(id));
}

function createRefund({ account, views, params }) {
  const id = account.changeRecord('charges', params.charge, (change, charge) => {
    refuseIf(
      refundedCents(charge) === charge.amountCents,
      'Charge has already been refunded.',
      'charge_already_refunded',
    );
    refuseIf(refundableCents(charge) === 0, 'Charge has been charged back.', 'charge_disputed');
    return refund(change, charge, params.amount);
  });
  return views.view('refund', { id, charge: params.charge, status: 'succeeded' });
}

function listDisputes({ account, views, params }) {
  const [, charge] = account.record('charges', params.charge);
  return pageOf(charge.disputes, params, ({ id }) => views.retrieve(id));
}

export const paymentRoutes = {
  'GET /invoices': ['InvoiceListParams', listInvoices],
  'GET /invoices/:id': ['InvoiceRetrieveParams'],
  'POST /invoices/:id/void': ['InvoiceVoidInvoiceParams', voidOne],
  'GET /invoice_payments': ['InvoicePaymentListParams', listInvoicePayments],
  'GET /charges': ['ChargeListParams', listCharges],
  'GET /charges/:id': ['ChargeRetrieveParams'],
  'POST /refunds': ['RefundCreateParams', createRefund],
  'GET /disputes': ['DisputeListParams', listDisputes],
};
