import { forbid, refuseIf } from './refusals.ts';
import { pageOf } from './lists.ts';

const CYCLES = { month: 'monthly', year: 'annual' };

const list =
  (kind: string, matches = (_object, _params) => true) =>
  ({ account, views, params }) => {
    const found = account
      .all(kind)
      .filter((each) => [undefined, each.active].includes(params.active) && matches(each, params));
    return pageOf(found, params, views.stored);
  };

const update = ({ account, views, id, params }) => views.stored(Object.assign(account.find(id), params));

function createProduct({ account, views, params }) {
  const isTaken = account.all('product').some((each) => each.id === params.id);
  refuseIf(isTaken, 'Product already exists.', 'resource_already_exists');
  return views.stored(account.add('prod', { object: 'product', active: true, ...params }));
}

function createPrice({ account, views, params }) {
  const { transfer_lookup_key: mayTransfer, recurring, ...fields } = params;
  const product = account.find(fields.product);
  const holder = account.all('price').find((each) => each.lookup_key === fields.lookup_key);
  refuseIf(holder && !mayTransfer, 'A price already uses that lookup key.');
  if (holder) holder.lookup_key = null;
  const offer = {
    lookupKey: fields.lookup_key,
    productName: product.name,
    amountCents: fields.unit_amount,
    currency: fields.currency,
    cycle: CYCLES[recurring?.interval] ?? null,
  };
  const terms = recurring
    ? { type: 'recurring', recurring: { interval_count: 1, ...recurring } }
    : { type: 'one_time' };
  return views.stored(account.add('price', { object: 'price', active: true, ...fields, ...terms, offer }));
}

function createPortalConfiguration({ account, views, params }) {
  const { mode, proration_behavior: proration = 'none' } = params.features.subscription_cancel ?? {};
  forbid(mode === 'at_period_end' && proration !== 'none', 'Prorations need `mode=immediately`.');
  return views.stored(account.add('bpc', { object: 'billing_portal.configuration', active: true, ...params }));
}

function createEndpoint({ account, views, params }) {
  const endpoint = account.add('we', { object: 'webhook_endpoint', status: 'enabled', ...params });
  return { ...views.stored(endpoint), secret: `whsec_${endpoint.id.slice(3)}` };
}

function updateEndpoint({ params: { disabled, ...fields }, ...request }) {
  const status = disabled === undefined ? {} : { status: disabled ? 'disabled' : 'enabled' };
  return update({ ...request, params: { ...fields, ...status } });
}

const hasId = (product, { ids }) => !ids || ids.includes(product.id);
const hasKey = (price, { lookup_keys: keys }) => !keys || keys.includes(price.lookup_key);

export const catalogueRoutes = {
  'GET /products': ['ProductListParams', list('product', hasId)],
  'POST /products': ['ProductCreateParams', createProduct],
  'POST /products/:id': ['ProductUpdateParams', update],
  'GET /prices': ['PriceListParams', list('price', hasKey)],
  'GET /prices/:id': ['PriceRetrieveParams'],
  'POST /prices': ['PriceCreateParams', createPrice],
  'GET /billing_portal/configurations': ['BillingPortal.ConfigurationListParams', list('billing_portal.configuration')],
  'POST /billing_portal/configurations': ['BillingPortal.ConfigurationCreateParams', createPortalConfiguration],
  'POST /billing_portal/configurations/:id': ['BillingPortal.ConfigurationUpdateParams', update],
  'GET /webhook_endpoints': ['WebhookEndpointListParams', list('webhook_endpoint')],
  'POST /webhook_endpoints': ['WebhookEndpointCreateParams', createEndpoint],
  'POST /webhook_endpoints/:id': ['WebhookEndpointUpdateParams', updateEndpoint],
};
