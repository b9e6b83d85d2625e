import { byId } from '#adapters/memory/payments/change.ts';
import { refundedCents } from '#adapters/memory/payments/charges.ts';
import { amountDueCents, invoiceNumber, invoicesOf } from '#adapters/memory/payments/invoices.ts';
import { clientSecretOf, pagePath } from '#adapters/memory/payments/page-paths.ts';
import { attachedSchedule, priceOf } from './account.ts';
import { missing } from './refusals.ts';

export const RESOURCE_TYPES = {
  'billing_portal.configuration': 'BillingPortal.Configuration',
  'billing_portal.session': 'BillingPortal.Session',
  charge: 'Charge',
  'checkout.session': 'Checkout.Session',
  customer: 'Customer',
  deleted_customer: 'DeletedCustomer',
  dispute: 'Dispute',
  invoice: 'Invoice',
  invoice_payment: 'InvoicePayment',
  line_item: 'InvoiceLineItem',
  payment_intent: 'PaymentIntent',
  price: 'Price',
  product: 'Product',
  refund: 'Refund',
  subscription: 'Subscription',
  subscription_item: 'SubscriptionItem',
  subscription_schedule: 'SubscriptionSchedule',
  webhook_endpoint: 'WebhookEndpoint',
};

export const withPrefix = (prefix: string, id: string) => id.replace(/^[a-z]+/, prefix);

export const listOf = (data, hasMore = false) => ({ object: 'list', data, has_more: hasMore, url: '' });

/** The account's records as Stripe's objects. Each is checked against the SDK's type as it is built. */
export function createViews(account, schemas) {
  const view = (object: string, fields) => schemas.build(RESOURCE_TYPES[object], { object, ...fields });
  const stored = ({ offer: _offer, secret: _secret, ...fields }) => view(fields.object, fields);

  function customer({ id, deleted, email }) {
    if (deleted) return view('deleted_customer', { object: 'customer', id, deleted });
    return view('customer', { id, email, metadata: account.creationParams.get(id).metadata });
  }

  function session(owner, checkout) {
    const { id, status } = checkout;
    const { mode, metadata, ui_mode, consent_collection, custom_text } = account.creationParams.get(id);
    const sold = owner.subscriptions.find((each) => each.checkoutId === id);
    const paid = owner.charges.find((each) => each.checkoutId === id);
    const isEmbedded = ui_mode === 'embedded_page';
    return view('checkout.session', {
      id,
      status,
      mode,
      metadata,
      ui_mode,
      consent_collection,
      custom_text,
      customer: owner.id,
      created: checkout.createdAt,
      payment_status: checkout.payment === 'paid' ? 'paid' : 'unpaid',
      consent: consent_collection && status === 'complete' ? { terms_of_service: 'accepted' } : null,
      client_secret: isEmbedded && status === 'open' ? clientSecretOf(id) : null,
      url: !isEmbedded && status === 'open' ? account.origin + pagePath('checkout', id) : null,
      subscription: sold?.id,
      invoice: sold && invoicesOf(owner, sold)[0].id,
      payment_intent: paid && !sold ? withPrefix('pi', paid.id) : null,
    });
  }

  function subscription(owner, record) {
    const price = stored(priceOf(account, record.offer));
    const item = view('subscription_item', {
      id: withPrefix('si', record.id),
      price,
      current_period_start: record.periodStart,
      current_period_end: record.periodEnd,
    });
    const { billing_mode: mode, metadata } = account.creationParams.get(record.checkoutId).subscription_data ?? {};
    return view('subscription', {
      id: record.id,
      customer: owner.id,
      status: record.status,
      created: record.startedAt,
      start_date: record.startedAt,
      billing_mode: { type: mode?.type ?? 'flexible' },
      metadata,
      cancel_at: record.cancelAt,
      cancel_at_period_end: record.cancelAtPeriodEnd,
      default_payment_method: withPrefix('pm', record.id),
      items: listOf([item]),
      schedule: attachedSchedule(account, record)?.id,
    });
  }

  function schedule(subscriptionId: string) {
    const [owner, record] = account.record('subscriptions', subscriptionId);
    const isAttached = attachedSchedule(account, record) !== null;
    const { id, status, phases } = account.schedules.get(subscriptionId);
    const current = phases.findLast((phase) => phase.start_date <= account.now());
    const current_phase = isAttached ? { start_date: current.start_date, end_date: current.end_date } : null;
    return view('subscription_schedule', { id, status, phases, current_phase, customer: owner.id });
  }

  function invoice(owner, record) {
    const { id, status, createdAt } = record;
    const line = view('line_item', { period: { start: createdAt, end: record.periodEnd } });
    return view('invoice', {
      id,
      status,
      customer: owner.id,
      created: createdAt,
      period_end: createdAt,
      currency: record.offer.currency,
      amount_due: amountDueCents(record),
      amount_paid: status === 'paid' ? amountDueCents(record) : 0,
      number: status === 'draft' ? null : invoiceNumber(owner, record),
      invoice_pdf: status === 'draft' ? null : account.origin + pagePath('invoice', id),
      lines: listOf([line]),
      parent: { type: 'subscription_details', subscription_details: { subscription: record.subscriptionId } },
    });
  }

  const charge = (owner, record) =>
    view('charge', {
      id: record.id,
      customer: owner.id,
      status: 'succeeded',
      amount: record.amountCents,
      amount_refunded: refundedCents(record),
      disputed: record.disputes.length > 0,
      receipt_url: account.origin + pagePath('receipt', record.id),
    });

  function dispute(id: string) {
    const { charges } = account.records.read(id);
    const disputed = charges.find((each) => each.disputes.some((one) => one.id === id));
    const { amountCents, status } = byId(disputed.disputes, id);
    const word = account.disputeStatuses.get(id) ?? (status === 'open' ? 'needs_response' : status);
    return view('dispute', { id, amount: amountCents, charge: disputed.id, status: word });
  }

  const byPrefix = {
    cus: (id) => customer(account.records.read(id)),
    cs: (id) => session(...account.record('checkouts', id)),
    sub: (id) => subscription(...account.record('subscriptions', id)),
    sched: (id) => schedule(withPrefix('sub', id)),
    in: (id) => invoice(...account.record('invoices', id)),
    ch: (id) => charge(...account.record('charges', id)),
    pi: (id) => view('payment_intent', { id, status: 'succeeded', latest_charge: withPrefix('ch', id) }),
    du: dispute,
    price: (id) => stored(account.find(id)),
  };

  function retrieve(id: string) {
    const find = byPrefix[id.split('_')[0]];
    if (!find) throw missing(id);
    return find(id);
  }

  return { view, stored, schedule, retrieve };
}
