import type { Invoice } from '../callables.ts';
import type { BillingCycle, PricingId } from '../records/account.ts';

/** One thing on sale. The provider finds its price by `lookupKey`. */
export interface Offer {
  lookupKey: PricingId | 'credit-pack';
  productName: string;
  amountCents: number;
  currency: string;
  /** `null` for a single payment. */
  cycle: BillingCycle | null;
}

export interface ProviderSubscription {
  id: string;
  /** `incomplete` was never paid. `past_due` has had a renewal fail. `ended` is final. */
  status: 'incomplete' | 'active' | 'past_due' | 'ended';
  cycle: BillingCycle;
  /** The other cycle, if it is scheduled to take over when the period ends. */
  nextCycle: BillingCycle | null;
  amountCents: number;
  currency: string;
  /** Never changes, not even with the cycle. */
  startedAt: Date;
  periodStart: Date;
  periodEnd: Date;
  /**
   * The end of the latest period that is paid for, or `null` before the first payment (an ended one may say `null`).
   * A period starts about an hour before it is charged, so `active` alone does not mean paid.
   */
  paidThrough: Date | null;
  /** When a pending cancellation takes effect, however it was asked for. */
  cancelAt: Date | null;
  /** The checkout that sold it, with the renewal terms if the buyer accepted them there. */
  checkout: { sessionId: string; consent: { wording: string; acceptedAt: Date } | null } | null;
}

/** A pack whose payment has succeeded. */
export interface PaidPack {
  sessionId: string;
  amountCents: number;
  refundedCents: number;
  disputes: { id: string; amountCents: number; status: 'open' | 'won' | 'lost' }[];
}

/** The provider's present state of one customer. Lists are complete and oldest first. */
export interface BillingSnapshot {
  /** Deleting a customer ends its subscriptions. */
  customerDeleted: boolean;
  subscriptions: ProviderSubscription[];
  packs: PaidPack[];
}

/**
 * The card payment provider. An outage is `unavailable`, an unknown id `not-found`, and a change that the
 * object's state forbids `invalid-argument`. Repeating a call that changes a subscription or ends something is safe.
 */
export interface PaymentsPort {
  /** Repeated or racing calls with the same `uid` and `replaces` give one customer. */
  createCustomer(customer: { uid: string; email: string | null; replaces: string | null }): Promise<string>;
  /** Ends the customer's subscriptions at once. Records of payments remain. */
  deleteCustomer(customerId: string): Promise<void>;
  /** Refunds what is left of every payment made after `since`. Works on a deleted customer. */
  refundSince(customerId: string, since: Date): Promise<void>;
  fetchBilling(customerId: string): Promise<BillingSnapshot>;

  /** An embedded form that cannot be paid until `consentWording` is ticked. */
  openSubscriptionCheckout(checkout: {
    customerId: string;
    pricingId: PricingId;
    consentWording: string;
    returnUrl: string;
  }): Promise<{ sessionId: string; clientSecret: string }>;
  /** A page on the provider's site. */
  openPackCheckout(checkout: {
    customerId: string;
    successUrl: string;
    cancelUrl: string;
  }): Promise<{ sessionId: string; url: string }>;
  /** Session ids of both kinds, newest first. */
  listOpenCheckouts(customerId: string): Promise<string[]>;
  /** Does nothing to a checkout that is no longer open. */
  expireCheckout(sessionId: string): Promise<void>;
  openPortal(customerId: string, returnUrl: string): Promise<string>;

  /** Also calls off a scheduled switch. */
  cancelAtPeriodEnd(subscriptionId: string): Promise<void>;
  /** Undoes a pending cancellation, made here or in the portal. */
  renew(subscriptionId: string): Promise<void>;
  /** Refunds every payment of the subscription, and then ends it. */
  refundAndEnd(subscriptionId: string): Promise<void>;
  /** Voids the unpaid invoices and ends the subscription, unless it has been paid beyond `paidThrough` meanwhile. */
  endIfUnpaid(subscriptionId: string, paidThrough: Date): Promise<void>;

  /** In cents: what `switchToAnnual` charges when given the same `quotedAt`. */
  quoteAnnual(subscriptionId: string, quotedAt: Date): Promise<number>;
  /** Starts a paid year now. A declined card changes nothing and is `permission-denied`. */
  switchToAnnual(subscriptionId: string, quotedAt: Date): Promise<void>;
  /** Sets the cycle that follows the paid year. `annual` calls a scheduled switch off. */
  setNextCycle(subscriptionId: string, cycle: BillingCycle): Promise<void>;

  /** Newest first, without drafts. */
  listInvoices(customerId: string, limit: number): Promise<Invoice[]>;
  /** For a checkout of either kind, or `null` if it has no successful charge. */
  findReceiptUrl(sessionId: string): Promise<string | null>;

  /** Whose billing a webhook is about, or `null` if nobody's. A bad or stale signature is `invalid-argument`. */
  readWebhook(rawBody: string, signature: string): Promise<{ customerId: string } | null>;
}

export const WEBHOOK_SIGNATURE_HEADER = 'stripe-signature';
