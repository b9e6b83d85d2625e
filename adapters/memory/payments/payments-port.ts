import type { Offer, PaymentsPort } from '#ports/server/payments.ts';
import type { CustomerRecords } from './customer-records.ts';
import { byId, notFound, requireCustomer, type Change } from './change.ts';
import { refundSince } from './charges.ts';
import { expireCheckout, openCheckout } from './checkouts.ts';
import { deleteCustomer } from './customers.ts';
import { amountDueCents, invoiceNumber } from './invoices.ts';
import { clientSecretOf, pagePath, portalPath } from './page-paths.ts';
import type { Subscription } from './records.ts';
import { snapshotOf } from './snapshot.ts';
import * as subscriptions from './subscriptions.ts';
import { toSeconds } from './time.ts';
import type { WebhookSigner } from './webhooks.ts';

interface Parts {
  records: CustomerRecords;
  catalogue: Offer[];
  origin: string;
  signer: WebhookSigner;
}

export function sandboxPort({ records, catalogue, origin, signer }: Parts): PaymentsPort {
  function offerFor(lookupKey: Offer['lookupKey']): Offer {
    const offer = catalogue.find((each) => each.lookupKey === lookupKey);
    if (!offer) throw notFound();
    return offer;
  }

  const changeSubscription = <Result>(id: string, work: (change: Change, subscription: Subscription) => Result) =>
    records.change(id, (change) => work(change, byId(change.customer.subscriptions, id)));

  return {
    createCustomer: async ({ uid, email, replaces }) => records.addCustomer(JSON.stringify([uid, replaces]), email),

    deleteCustomer: async (customerId) => records.change(customerId, deleteCustomer),

    refundSince: async (customerId, since) =>
      records.change(customerId, (change) => refundSince(change, toSeconds(since))),

    fetchBilling: async (customerId) => snapshotOf(records.read(customerId)),

    async openSubscriptionCheckout({ customerId, pricingId, consentWording, returnUrl }) {
      const order = { offer: offerFor(pricingId), consentWording, successUrl: returnUrl, cancelUrl: null };
      const { id } = records.change(customerId, (change) => openCheckout(change, order));
      return { sessionId: id, clientSecret: clientSecretOf(id) };
    },

    async openPackCheckout({ customerId, successUrl, cancelUrl }) {
      const order = { offer: offerFor('credit-pack'), consentWording: null, successUrl, cancelUrl };
      const { id } = records.change(customerId, (change) => openCheckout(change, order));
      return { sessionId: id, url: origin + pagePath('checkout', id) };
    },

    async listOpenCheckouts(customerId) {
      const open = records.read(customerId).checkouts.filter((checkout) => checkout.status === 'open');
      return open.map((checkout) => checkout.id).toReversed();
    },

    expireCheckout: async (id) =>
      records.change(id, (change) => expireCheckout(change, byId(change.customer.checkouts, id))),

    async openPortal(customerId, returnUrl) {
      records.change(customerId, requireCustomer);
      return origin + portalPath(customerId, returnUrl);
    },

    cancelAtPeriodEnd: async (id) =>
      changeSubscription(id, (change, subscription) => subscriptions.scheduleCancellation(change, subscription, 'api')),

    renew: async (id) => changeSubscription(id, subscriptions.undoCancellation),

    refundAndEnd: async (id) => changeSubscription(id, subscriptions.refundAndEnd),

    endIfUnpaid: async (id, paidThrough) =>
      changeSubscription(id, (change, subscription) =>
        subscriptions.endIfUnpaid(change, subscription, toSeconds(paidThrough)),
      ),

    quoteAnnual: async (id, quotedAt) =>
      changeSubscription(id, (change, subscription) => {
        subscriptions.requireUpgradable(change, subscription);
        return offerFor('pro-annual').amountCents - subscriptions.unusedCents(subscription, toSeconds(quotedAt));
      }),

    switchToAnnual: async (id, quotedAt) =>
      changeSubscription(id, (change, subscription) => {
        if (subscription.offer.cycle === 'annual' && subscriptions.isRunning(subscription)) return;
        subscriptions.requireUpgradable(change, subscription);
        subscriptions.switchNow(change, subscription, offerFor('pro-annual'), toSeconds(quotedAt));
      }),

    setNextCycle: async (id, cycle) =>
      changeSubscription(id, (change, subscription) =>
        subscriptions.scheduleSwitch(change, subscription, offerFor(`pro-${cycle}`)),
      ),

    async listInvoices(customerId, limit) {
      const customer = records.read(customerId);
      const issued = customer.invoices.filter((invoice) => invoice.status !== 'draft').toReversed();
      return issued.slice(0, limit).map((invoice) => ({
        id: invoice.id,
        number: invoiceNumber(customer, invoice),
        created: invoice.createdAt,
        amountPaid: invoice.status === 'paid' ? amountDueCents(invoice) : 0,
        currency: invoice.offer.currency,
        status: invoice.status,
        invoicePdfUrl: origin + pagePath('invoice', invoice.id),
      }));
    },

    async findReceiptUrl(sessionId) {
      const { checkouts, charges } = records.read(sessionId);
      const { id } = byId(checkouts, sessionId);
      const charge = charges.find((each) => each.checkoutId === id);
      return charge ? origin + pagePath('receipt', charge.id) : null;
    },

    readWebhook: async (rawBody, signature) => signer.read(rawBody, signature),
  };
}
