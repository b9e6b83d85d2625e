import { requireCustomer } from '#adapters/memory/payments/change.ts';
import { expireCheckout, openCheckout } from '#adapters/memory/payments/checkouts.ts';
import { deleteCustomer } from '#adapters/memory/payments/customers.ts';
import { portalPath } from '#adapters/memory/payments/page-paths.ts';
import { noteSite } from './account.ts';
import { customerToList, pageOf } from './lists.ts';
import { forbid, refuseIf } from './refusals.ts';

function addCustomer(account, params): string {
  const id = account.records.addCustomer(crypto.randomUUID(), params.email ?? null);
  account.creationParams.set(id, params);
  return id;
}

const changeCustomer =
  (work) =>
  ({ account, views, id, params }) => {
    account.records.change(id, (change) => {
      requireCustomer(change);
      work(change, params);
    });
    return views.retrieve(id);
  };

function setEmail({ customer }, { email }) {
  customer.email = email;
}

function checkSession(account, params, price) {
  const isEmbedded = params.ui_mode === 'embedded_page';
  const terms = params.custom_text?.terms_of_service_acceptance?.message;
  const needsConsent = params.consent_collection?.terms_of_service === 'required';
  forbid(isEmbedded && (params.success_url || params.cancel_url), 'An embedded session takes `return_url` only.');
  forbid(isEmbedded && !params.return_url, 'An embedded session needs `return_url`.');
  forbid(!isEmbedded && (params.return_url || !params.success_url), 'A hosted session takes `success_url`.');
  forbid(params.mode !== (price.recurring ? 'subscription' : 'payment'), 'The price does not suit the `mode`.');
  forbid(params.subscription_data && params.mode !== 'subscription', '`subscription_data` needs that `mode`.');
  forbid(terms && !needsConsent, 'This `custom_text` needs `consent_collection[terms_of_service]=required`.');
  forbid(terms?.length > 1200, '`custom_text` can be up to 1200 characters long.');
  forbid(params.managed_payments?.enabled !== false, 'Managed Payments is enabled by default on your account.');
  refuseIf(
    needsConsent && !account.traits.hasTermsUrl,
    'You cannot collect consent to your terms of service unless a URL is set in the Stripe Dashboard.',
  );
  return needsConsent ? (terms ?? 'I agree to the Terms of Service.') : null;
}

function createSession({ account, views, params }) {
  const price = account.find(params.line_items[0].price);
  const order = {
    offer: price.offer,
    consentWording: checkSession(account, params, price),
    successUrl: params.return_url ?? params.success_url,
    cancelUrl: params.cancel_url ?? null,
  };
  const { id } = account.records.change(params.customer ?? addCustomer(account, {}), (change) =>
    openCheckout(change, order),
  );
  account.creationParams.set(id, params);
  noteSite(account, order.successUrl);
  return views.retrieve(id);
}

function listSessions({ account, views, params }) {
  const { checkouts } = customerToList(account, params.customer);
  const found = checkouts.filter((checkout) => [undefined, checkout.status].includes(params.status));
  return pageOf(found, params, ({ id }) => views.retrieve(id));
}

function expireSession({ account, views, id }) {
  account.changeRecord('checkouts', id, (change, checkout) => {
    refuseIf(checkout.status !== 'open', 'Only Checkout Sessions with a status in ["open"] can be expired.');
    expireCheckout(change, checkout);
  });
  return views.retrieve(id);
}

function createPortalSession({ account, views, params }) {
  refuseIf(!params.configuration, 'No configuration provided and your default configuration has not been created.');
  account.find(params.configuration);
  account.records.change(params.customer, requireCustomer);
  noteSite(account, params.return_url);
  return views.view('billing_portal.session', {
    ...params,
    url: account.origin + portalPath(params.customer, params.return_url),
  });
}

export const checkoutRoutes = {
  'POST /customers': [
    'CustomerCreateParams',
    ({ account, views, params }) => views.retrieve(addCustomer(account, params)),
  ],
  'GET /customers/:id': ['CustomerRetrieveParams'],
  'POST /customers/:id': ['CustomerUpdateParams', changeCustomer(setEmail)],
  'DELETE /customers/:id': ['CustomerDeleteParams', changeCustomer(deleteCustomer)],
  'POST /checkout/sessions': ['Checkout.SessionCreateParams', createSession],
  'GET /checkout/sessions': ['Checkout.SessionListParams', listSessions],
  'GET /checkout/sessions/:id': ['Checkout.SessionRetrieveParams'],
  'POST /checkout/sessions/:id/expire': ['Checkout.SessionExpireParams', expireSession],
  'POST /billing_portal/sessions': ['BillingPortal.SessionCreateParams', createPortalSession],
};
