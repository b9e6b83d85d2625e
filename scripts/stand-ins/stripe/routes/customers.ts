import * as v from 'valibot';
import { byId, emit, requireCustomer } from '#adapters/memory/payments/change.ts';
import { deleteCustomer } from '#adapters/memory/payments/customers.ts';
import { restoreBalance } from '#adapters/memory/payments/dashboard.ts';
import { portalPath } from '#adapters/memory/payments/page-paths.ts';
import type { Customer } from '#adapters/memory/payments/records.ts';
import { CREATED, customerToList, isWithin, pageOf, PAGING } from '../lists.ts';
import { forbid, named, refuseIf } from '../refusals.ts';
import { only, route, text, type Call, type ParamsOf } from '../route.ts';

const SEARCH_DELAY_SECONDS = 60;

const email = v.optional(text);

/** The id of one of the customer's own cards, or `null` for none. */
export const attachedCard = ({ cards }: Customer, id: string | undefined, param: string): string | null =>
  id ? named(param, id, () => byId(cards, id).id) : null;

const UPDATE = {
  email,
  invoice_settings: v.optional(only({ default_payment_method: text })),
  metadata: v.optional(only({ newest_method_seen: text })),
};

function updateCustomer({ account, views, id, params }: Call<ParamsOf<typeof UPDATE>>) {
  account.records.change(id, (change) => {
    requireCustomer(change);
    const { customer } = change;
    const { email = customer.email, invoice_settings: settings } = params;
    const param = 'invoice_settings[default_payment_method]';
    const defaultCardId = settings
      ? attachedCard(customer, settings.default_payment_method, param)
      : customer.defaultCardId;
    customer.seenCardId = params.metadata?.newest_method_seen ?? customer.seenCardId;
    if (email === customer.email && defaultCardId === customer.defaultCardId) return;
    Object.assign(customer, { email, defaultCardId });
    emit(change, 'customer.updated', customer);
  });
  return views.retrieve(id);
}

function removeCustomer({ account, views, id }: Call) {
  account.records.change(id, (change) => {
    requireCustomer(change);
    deleteCustomer(change);
  });
  return views.retrieve(id);
}

type Restoration = NonNullable<Customer['restorations']>[number];

const showRestoration = ({ views, id: customer }: Call, { id, subscriptionId, amountCents }: Restoration) =>
  views.view('customer_balance_transaction', {
    id,
    customer,
    type: 'adjustment',
    amount: -amountCents,
    metadata: { restored_for: subscriptionId },
  });

const CREDIT = {
  amount: v.pipe(v.number(), v.maxValue(-1)),
  currency: v.literal('usd'),
  description: text,
  metadata: only({ restored_for: text }),
};

function creditCustomer(call: Call<ParamsOf<typeof CREDIT>>) {
  const { amount, metadata } = call.params;
  const made = call.account.records.change(call.id, (change) => restoreBalance(change, metadata.restored_for, -amount));
  return showRestoration(call, made);
}

/** Stripe also lists what invoices and the dashboard have done to the balance. */
function listCredits(call: Call<ParamsOf<typeof PAGING>>) {
  const { restorations = [] } = customerToList(call.account, call.id);
  return pageOf(restorations, call.params, (each) => showRestoration(call, each));
}

const SEARCH = { query: text, limit: PAGING.limit };

/** It ignores case, and lags behind. */
function searchCustomers({ account, views, params }: Call<ParamsOf<typeof SEARCH>>) {
  const [, quoted] = /^metadata\["uid"\]:"((?:[^"\\]|\\.)*)"$/.exec(params.query) ?? [];
  forbid(quoted === undefined, 'The stand-in searches by `metadata["uid"]` only.');
  const wanted = quoted?.replaceAll(/\\(.)/g, '$1').toLowerCase();
  const isFound = ({ uid, deleted, createdAt }: Customer) =>
    uid?.toLowerCase() === wanted && !deleted && createdAt <= account.now() - SEARCH_DELAY_SECONDS;
  return {
    ...pageOf(account.records.readAll(), params, views.show, isFound),
    object: 'search_result',
    next_page: null,
  };
}

const PORTAL = { customer: text, configuration: v.optional(text), return_url: text };

function createPortalSession({ account, views, params }: Call<ParamsOf<typeof PORTAL>>) {
  const { customer, configuration = '', return_url: returnUrl } = params;
  refuseIf(!configuration, 'No configuration provided and your default configuration has not been created.');
  account.find('billing_portal.configuration', configuration, 'configuration');
  named('customer', customer, () => account.records.look(customer, requireCustomer));
  account.noteSite(returnUrl);
  return views.view('billing_portal.session', { ...params, url: account.origin + portalPath(customer, returnUrl) });
}

const EVENTS = { ...PAGING, created: CREATED, types: v.optional(v.array(text)) };

function listEvents({ account, views, params }: Call<ParamsOf<typeof EVENTS>>) {
  const { created, types } = params;
  forbid(types && types.length > 20, '`types` takes up to 20 names.');
  return pageOf(
    account.records.readEvents(0).events.toSorted((a, b) => a.createdAt - b.createdAt),
    params,
    (event) => views.event(event),
    ({ createdAt, type }) => isWithin(created, createdAt) && (types?.includes(type) ?? true),
  );
}

export const customerRoutes = {
  'POST /customers': route(
    'CustomerCreateParams',
    { email, metadata: v.optional(only({ uid: text })) },
    ({ account, views, params }) =>
      views.retrieve(account.records.addCustomer(crypto.randomUUID(), params.email ?? null, params.metadata?.uid)),
  ),
  'GET /customers': route('CustomerListParams', PAGING, ({ account, views, params }) =>
    pageOf(account.records.readAll(), params, views.show, (each) => !each.deleted && !account.isGuest(each)),
  ),
  'GET /customers/search': route('CustomerSearchParams', SEARCH, searchCustomers),
  'GET /customers/:id': route('CustomerRetrieveParams', {}),
  'POST /customers/:id': route('CustomerUpdateParams', UPDATE, updateCustomer),
  'DELETE /customers/:id': route('CustomerDeleteParams', {}, removeCustomer),
  'POST /customers/:id/balance_transactions': route('CustomerCreateBalanceTransactionParams', CREDIT, creditCustomer),
  'GET /customers/:id/balance_transactions': route('CustomerListBalanceTransactionsParams', PAGING, listCredits),
  'GET /payment_methods': route(
    'PaymentMethodListParams',
    { ...PAGING, customer: text, type: v.optional(v.literal('card')) },
    ({ account, views, params }) => {
      const { cards, deleted } = customerToList(account, params.customer);
      return pageOf(deleted ? [] : cards, params, views.show, ({ id }) => !params.type || !account.linkIds.has(id));
    },
  ),
  'GET /payment_methods/:id': route('PaymentMethodRetrieveParams', {}),
  'POST /billing_portal/sessions': route('BillingPortal.SessionCreateParams', PORTAL, createPortalSession),
  'GET /events': route('EventListParams', EVENTS, listEvents),
};
