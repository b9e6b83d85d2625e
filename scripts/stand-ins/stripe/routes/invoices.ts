import * as v from 'valibot';
import { cardFor } from '#adapters/memory/payments/cards.ts';
import { tryCard } from '#adapters/memory/payments/collecting.ts';
import { markInvoice } from '#adapters/memory/payments/dashboard.ts';
import { invoicesOf, isPayable, subscriptionBilledBy } from '#adapters/memory/payments/invoices.ts';
import { HOUR_SECONDS } from '#adapters/memory/payments/time.ts';
import { customerToList, pageOf, PAGING, passes } from '../lists.ts';
import { listOf } from '../views/list.ts';
import { declined, forbid, named, refuseIf, unconfirmed } from '../refusals.ts';
import { route, text, type Call, type ParamsOf } from '../route.ts';
import { invoicePaymentViews, linesOf } from '../views/invoices.ts';
import { attachedCard } from './customers.ts';

const LIST = { ...PAGING, customer: v.optional(text), subscription: v.optional(text), status: v.optional(text) };

function listInvoices({ account, views, params }: Call<ParamsOf<typeof LIST>>) {
  const { customer = '', subscription } = params;
  forbid(!customer === !subscription, 'The stand-in lists invoices by either a customer or a subscription.');
  const invoices = subscription
    ? invoicesOf(...named('subscription', subscription, account.subscription))
    : customerToList(account, customer).invoices;
  return pageOf(invoices, params, views.show, ({ status }) => passes(params.status, status));
}

const UPDATE = { auto_advance: v.optional(v.boolean()), metadata: v.optional(v.record(text, v.nullable(text))) };

/** Without `auto_advance`, a draft is not finalized and an open invoice is not tried again. */
function updateInvoice({ account, views, id, params }: Call<ParamsOf<typeof UPDATE>>) {
  account.records.onInvoice(({ now }, invoice) => {
    const { auto_advance: advances } = params;
    if (advances === undefined) return;
    refuseIf(!['draft', 'open'].includes(invoice.status), 'Only a draft or an open invoice can change `auto_advance`.');
    invoice.nextAttemptAt = advances ? (invoice.nextAttemptAt ?? now + HOUR_SECONDS) : null;
  })(id);
  // An empty value removes its key.
  const entries = Object.entries({ ...account.invoiceMetadata.get(id), ...params.metadata });
  account.invoiceMetadata.set(id, Object.fromEntries(entries.flatMap(([key, value]) => (value ? [[key, value]] : []))));
  return views.retrieve(id);
}

/** A failed attempt is an error, and is kept all the same. */
function payInvoice({ account, views, id, params }: Call<{ payment_method?: string }>) {
  const { status, needsConfirmation } = account.records.onInvoice((change, invoice) => {
    const { customer } = change;
    forbid(invoice.status === 'draft', 'The stand-in pays no draft.');
    refuseIf(!isPayable(invoice), `This invoice is already ${invoice.status}.`);
    const given = attachedCard(customer, params.payment_method, 'payment_method');
    const card = cardFor(customer, { cardId: given ?? subscriptionBilledBy(customer, invoice)?.cardId ?? null });
    refuseIf(!card, 'This customer has no default payment method.', 'resource_missing');
    tryCard(change, invoice, card);
    return invoice;
  })(id);
  if (status === 'paid') return views.retrieve(id);
  throw needsConfirmation ? unconfirmed('invoice_payment_intent_requires_action') : declined();
}

export const invoiceRoutes = {
  'GET /invoices': route('InvoiceListParams', LIST, listInvoices),
  'GET /invoices/:id': route('InvoiceRetrieveParams', {}),
  'GET /invoices/:id/lines': route('InvoiceListLineItemsParams', { limit: PAGING.limit }, ({ account, views, id }) =>
    listOf(linesOf(views, ...account.invoice(id))),
  ),
  'POST /invoices/:id': route('InvoiceUpdateParams', UPDATE, updateInvoice),
  'POST /invoices/:id/pay': route('InvoicePayParams', { payment_method: v.optional(text) }, payInvoice),
  'POST /invoices/:id/void': route('InvoiceVoidInvoiceParams', {}, ({ account, views, id }) => {
    account.records.onInvoice(markInvoice)(id, 'void');
    return views.retrieve(id);
  }),
  'GET /invoice_payments': route(
    'InvoicePaymentListParams',
    { limit: PAGING.limit, invoice: text, status: v.optional(text) },
    ({ account, views, params }) => {
      const payments = invoicePaymentViews(views, ...named('invoice', params.invoice, account.invoice));
      return listOf(payments.filter(({ status }) => passes<unknown>(params.status, status)));
    },
  ),
};
