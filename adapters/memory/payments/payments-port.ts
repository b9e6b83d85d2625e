import { AppError } from '#ports/errors.ts';
import type { PaymentsPort, Offer, SaleTerms } from '#ports/server/payments.ts';
import { accountPort } from './account-port.ts';
import { cardOnFile, followCustomersCard } from './cards.ts';
import { byId, refusal, type Change } from './change.ts';
import { refundSince, refundUpTo } from './charges.ts';
import { expireCheckout, openCheckout } from './checkouts.ts';
import type { CustomerRecords } from './customer-records.ts';
import { deleteCustomer, payWithChosenCard, readyForNewCard, setCustomerEmail } from './customers.ts';
import { restoreBalance } from './dashboard.ts';
import { amountDueCents, dropPendingUpdate, invoiceNumber } from './invoices.ts';
import { clientSecretOf, pagePath, portalPath } from './page-paths.ts';
import { dueAfterBalance, endsDiscount } from './pricing.ts';
import type { Checkout, PricedOffer, Subscription } from './records.ts';
import { nextChargeOf, snapshotOf } from './snapshot.ts';
import * as subscriptions from './subscriptions.ts';
import { billSwitch, requireUpgradable, scheduleSwitch, switchNow, type Switch } from './switches.ts';
import { toSeconds } from './time.ts';
import type { WebhookSigner } from './webhooks.ts';

interface Parts {
  records: CustomerRecords;
  origin: string;
  signer: WebhookSigner;
}

/** A subscriber whose price includes tax gets another such price, and nobody else does. */
const onTermsOf = (subscription: Subscription, offer: Offer): PricedOffer =>
  subscription.offer.taxIncluded ? { ...offer, taxIncluded: true } : offer;

/** The phase names no card, so that it charges whichever is the customer's default by then. */
function setNextOffer(change: Change, subscription: Subscription, offer: Offer): void {
  scheduleSwitch(change, subscription, onTermsOf(subscription, offer), {
    cardId: null,
    keepsDiscount: !endsDiscount(subscription, offer, change.now),
    tax: subscription.tax,
    quantity: 1,
  });
  if (subscription.nextOffer) followCustomersCard(change, subscription);
}

const switchTo = ({ now }: Change, subscription: Subscription, offer: Offer, quotedAt: Date): Switch => ({
  offer: onTermsOf(subscription, offer),
  quotedAt: toSeconds(quotedAt),
  endsDiscount: endsDiscount(subscription, offer, now),
});

function restoreBalanceUpTo(change: Change, { id }: Subscription, totalCents: number): void {
  const { deleted, restorations = [] } = change.customer;
  const earlier = restorations.filter(({ subscriptionId }) => subscriptionId === id);
  const cents = earlier.reduce((rest, { amountCents }) => rest - amountCents, totalCents);
  if (cents > 0 && !deleted) restoreBalance(change, id, cents);
}

const redeemedBy = ({ status, promotionId }: Checkout) => (status === 'complete' && promotionId ? [promotionId] : []);

export function sandboxPort({ records, origin, signer }: Parts): PaymentsPort {
  const changeSubscription = <Result>(id: string, work: (change: Change, subscription: Subscription) => Result) =>
    records.onSubscription(work)(id);

  const quoteAnnual = (id: string, quotedAt: Date, offer: Offer) =>
    records.look(id, (change) => {
      const subscription = byId(change.customer.subscriptions, id);
      requireUpgradable(change, subscription);
      // The switch would replace one that waits, and get back the balance that it holds.
      dropPendingUpdate(change, subscription);
      const bill = billSwitch(change, subscription, switchTo(change, subscription, offer, quotedAt));
      return dueAfterBalance(bill, change.customer.creditBalanceCents);
    });

  function termsOf({ offer, promotionId = null, tax }: SaleTerms) {
    if (promotionId && !records.promotions.list().some(({ id }) => id === promotionId)) {
      throw refusal('This promotion code cannot be used.');
    }
    return { offer: tax === 'included' ? { ...offer, taxIncluded: true } : offer, promotionId, tax: Boolean(tax) };
  }

  return {
    ...accountPort(records),

    createCustomer: async ({ uid, email, replaces }) =>
      records.addCustomer(JSON.stringify([uid, replaces]), email, uid),

    setCustomerEmail: async (customerId, email) =>
      records.change(customerId, (change) => setCustomerEmail(change, email)),

    deleteCustomer: async (customerId) => records.change(customerId, deleteCustomer),

    refundSince: async (customerId, since) =>
      records.change(customerId, (change) => refundSince(change, toSeconds(since))),

    fetchBilling: async (customerId) =>
      records.look(customerId, ({ customer, now }) => snapshotOf(customer, now, origin)),

    async openSubscriptionCheckout({ customerId, consentWording, returnUrl, ...terms }) {
      const order = { ...termsOf(terms), consentWording, successUrl: returnUrl, cancelUrl: null };
      const { id } = records.change(customerId, (change) => openCheckout(change, order));
      return { sessionId: id, clientSecret: clientSecretOf(id) };
    },

    async openPackCheckout({ customerId, successUrl, cancelUrl, notice, ...terms }) {
      const order = {
        ...termsOf(terms),
        createsInvoice: true,
        consentWording: null,
        ...(notice && { notice }),
        successUrl,
        cancelUrl,
      };
      const { id } = records.change(customerId, (change) => openCheckout(change, order));
      return { sessionId: id, url: origin + pagePath('checkout', id) };
    },

    async listOpenCheckouts(customerId) {
      const open = records.read(customerId).checkouts.filter((checkout) => checkout.status === 'open');
      return open.map((checkout) => checkout.id).toReversed();
    },

    expireCheckout: async (id) => records.onCheckout(expireCheckout)(id),

    isCheckoutComplete: async (id) => byId(records.read(id).checkouts, id).status === 'complete',

    async findCheckoutEmail(id) {
      const customer = records.find(id);
      const checkout = customer?.checkouts.find((each) => each.id === id);
      return customer && checkout?.status === 'complete' ? (checkout.email ?? customer.email) : null;
    },

    async listRedeemedPromotions(customerId) {
      // Stripe does not promise to list the checkouts of a deleted customer.
      const customer = records.read(customerId);
      return customer.deleted ? [] : customer.checkouts.flatMap(redeemedBy);
    },

    listRedemptionsAt: async (email) =>
      records
        .readAll()
        .flatMap(({ id: customerId, email: customersEmail, checkouts }) =>
          checkouts
            .filter((checkout) => (checkout.email ?? customersEmail) === email)
            .flatMap((checkout) =>
              redeemedBy(checkout).map((promotionId) => ({ sessionId: checkout.id, customerId, promotionId })),
            ),
        ),

    async openPortal(customerId, returnUrl) {
      records.change(customerId, readyForNewCard);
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

    endNow: async (id) => changeSubscription(id, subscriptions.voidAndEnd),

    refundUpTo: async (...refund) => records.onCharge(refundUpTo)(...refund),

    restoreBalanceUpTo: async (id, totalCents) => records.onSubscription(restoreBalanceUpTo)(id, totalCents),

    payWithChosenCard: async (id) => changeSubscription(id, payWithChosenCard),

    async findCard(customerId) {
      const customer = records.read(customerId);
      const card = customer.deleted ? undefined : cardOnFile(customer);
      if (!card) return null;
      return { brand: card.brand, last4: card.last4, expiryMonth: card.expiryMonth, expiryYear: card.expiryYear };
    },

    quoteAnnual: async (...terms) => quoteAnnual(...terms),

    async switchToAnnual(id, quotedAt, offer, agreedCents) {
      const isMade = records.look(id, ({ customer }) => {
        const subscription = byId(customer.subscriptions, id);
        return subscription.offer.cycle === 'annual' && subscriptions.isRunning(subscription);
      });
      if (isMade) return undefined;
      if (quoteAnnual(id, quotedAt, offer) !== agreedCents)
        throw refusal('The price has changed, and nothing was charged. Please review the switch again.');
      return changeSubscription(id, (change, subscription) => {
        const invoice = switchNow(change, subscription, switchTo(change, subscription, offer, quotedAt));
        if (invoice.status === 'paid') return undefined;
        if (!invoice.needsConfirmation) throw new AppError('permission-denied', 'Your card was declined.');
        return { confirmUrl: origin + pagePath('invoice', invoice.id) };
      });
    },

    setNextCycle: async (id, offer) => records.onSubscription(setNextOffer)(id, offer),

    async quoteRenewal(id, offer, renewsAt) {
      const subscription = byId(records.read(id).subscriptions, id);
      subscriptions.requireRunning(subscription);
      const ends = endsDiscount(subscription, offer, records.now());
      const periodEnd = toSeconds(renewsAt);
      // A renewal beyond this period follows the invoice of the switch, which uses a coupon for one payment up.
      const usedUp = subscription.discount?.coupon.duration === 'once' && periodEnd > subscription.periodEnd;
      const discount = ends || usedUp ? null : subscription.discount;
      const switched = {
        ...subscription,
        offer: onTermsOf(subscription, offer),
        discount,
        periodEnd,
        quantity: 1,
        nextOffer: null,
        nextPhase: null,
      };
      return { ...nextChargeOf(switched), endsDiscount: ends };
    },

    async listInvoices(customerId, limit) {
      const customer = records.read(customerId);
      const issued = customer.invoices.filter((invoice) => invoice.status !== 'draft').toReversed();
      const refunded = (id: string, status: string) =>
        customer.charges
          .flatMap(({ invoiceId, refunds }) => (invoiceId === id ? refunds : []))
          .reduce((sum, refund) => sum + (refund.status === status ? refund.amountCents : 0), 0);
      return issued.slice(0, limit).map((invoice) => ({
        id: invoice.id,
        number: invoiceNumber(customer, invoice),
        created: invoice.createdAt,
        amountPaid: invoice.status === 'paid' ? amountDueCents(invoice) : 0,
        amountRefunded: refunded(invoice.id, 'succeeded'),
        amountRefundPending: refunded(invoice.id, 'pending'),
        amountDue: amountDueCents(invoice),
        currency: invoice.offer.currency,
        status: invoice.status,
        invoicePdfUrl: origin + pagePath('invoice', invoice.id),
        payUrl: invoice.status === 'open' ? origin + pagePath('invoice', invoice.id) : null,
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
