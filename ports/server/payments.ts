import type { Invoice } from '../invoice.ts';
import type { BillingCycle, PricingId, Tax } from '../records/account.ts';
import type {
  BillingChanges,
  Card,
  CashMovement,
  Dispute,
  Hold,
  NewPromotion,
  NextCharge,
  Oddity,
  OtherMethod,
  OpenRenewal,
  PaidPeriod,
  Payment,
  Promotion,
  ProviderCustomer,
  RefundOutcome,
  RefundRequest,
} from './provider-records.ts';

/** One thing on sale. The provider finds its price by `lookupKey`. */
export interface Offer {
  lookupKey: PricingId | 'credit-pack';
  productName: string;
  amountCents: number;
  currency: string;
  /** `null` for a single payment. */
  cycle: BillingCycle | null;
  /** A pack's size. Its checkout keeps it, so the buyer gets what was offered. */
  credits?: number;
}

export interface ProviderSubscription {
  id: string;
  /** `incomplete` was never paid. `past_due` has had a renewal fail. `ended` is final. */
  status: 'incomplete' | 'active' | 'past_due' | 'ended';
  cycle: BillingCycle;
  /** The other cycle, if it is scheduled to take over when the period ends. */
  nextCycle: BillingCycle | null;
  /** Its list price, which a later change of ours does not touch. */
  nextAmountCents: number | null;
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
  /** When the cancellation was asked for that is pending, or that was when the subscription ended. */
  cancelRequestedAt: Date | null;
  endedAt: Date | null;
  /** Oldest first, for an ended subscription too. A trial given in the dashboard counts as paid for. */
  paidPeriods: PaidPeriod[];
  /** `amountCents` is the list price of the present cycle. This follows discounts, quantity and a scheduled switch. */
  nextCharge: NextCharge | null;
  /** When the discount in `nextCharge` runs out, if it is a single one with an end and no switch is scheduled. */
  discountEndsAt: Date | null;
  /** The price of the period that is running, before any tax that is added, if a discount lowered it. */
  discountedCents: number | null;
  tax: Tax;
  /** How much of the price was included tax on the latest invoice that cost anything, from 0 to 1. */
  includedTaxShare: number;
  openRenewal: OpenRenewal | null;
  hold: Hold | null;
  oddities: Oddity[];
}

/** A pack whose payment has succeeded, or that a promotion code made free. */
export interface PaidPack {
  sessionId: string;
  /** `null` for a checkout from before format 3, which does not say. */
  credits: number | null;
  amountCents: number;
  refundedCents: number;
  disputes: Dispute[];
}

/** The provider's present state of one customer. Lists are complete and oldest first. */
export interface BillingSnapshot {
  /** Deleting a customer ends its subscriptions. */
  customerDeleted: boolean;
  subscriptions: ProviderSubscription[];
  packs: PaidPack[];
  payments: Payment[];
  /** A payment has been started, and the bank has yet to answer. */
  hasPendingPayment: boolean;
  /** The provider's own time. */
  asOf: Date;
  /** Comes off the next invoices. Negative if the customer owes it. */
  creditBalanceCents: number;
}

/** How a checkout sells. */
export interface SaleTerms {
  /** Exactly this price is charged, whatever other prices the provider holds. */
  offer: Offer;
  /** The provider's form takes no code of its own. One that this sale cannot use is `invalid-argument`. */
  promotionId?: string | null;
  /** Added or included, it asks for the billing address and a tax id. A subscription keeps it through every switch. */
  tax?: Tax;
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
  /** The provider's own time, for when there is no customer whose snapshot would have it. */
  fetchTime(): Promise<Date>;
  /** `null` if it is unknown. It outlives its customer. */
  findDispute(disputeId: string): Promise<Dispute | null>;
  /** Oldest first, and none for an unknown payment. They outlive its customer. */
  listDisputes(paymentId: string): Promise<Dispute[]>;

  /** An embedded form that cannot be paid until `consentWording` is ticked. */
  openSubscriptionCheckout(
    checkout: {
      customerId: string;
      consentWording: string;
      returnUrl: string;
    } & SaleTerms,
  ): Promise<{ sessionId: string; clientSecret: string }>;
  /** A page on the provider's site. */
  openPackCheckout(
    checkout: {
      customerId: string;
      successUrl: string;
      cancelUrl: string;
      /** Stands beside the button that pays. */
      notice?: string;
    } & SaleTerms,
  ): Promise<{ sessionId: string; url: string }>;
  /** Session ids of both kinds, newest first. */
  listOpenCheckouts(customerId: string): Promise<string[]>;
  /** Does nothing to a checkout that is no longer open. */
  expireCheckout(sessionId: string): Promise<void>;
  /** Whether the buyer has completed it, even if their customer has been deleted since. */
  isCheckoutComplete(sessionId: string): Promise<boolean>;
  /** The address that it was completed under, which outlasts its customer. `null` if it is unknown or not complete. */
  findCheckoutEmail(sessionId: string): Promise<string | null>;
  /** The promotions of the customer's completed checkouts. */
  listRedeemedPromotions(customerId: string): Promise<string[]>;
  /** The same for the checkouts that were completed under an address. Unlike that list, it outlasts their customers. */
  listRedemptionsAt(email: string): Promise<{ sessionId: string; customerId: string | null; promotionId: string }[]>;
  openPortal(customerId: string, returnUrl: string): Promise<string>;

  /** Also calls off a scheduled switch. */
  cancelAtPeriodEnd(subscriptionId: string): Promise<void>;
  /** Undoes a pending cancellation, made here or in the portal. */
  renew(subscriptionId: string): Promise<void>;
  /** Refunds every payment of the subscription that can be refunded, and then ends it. */
  refundAndEnd(subscriptionId: string): Promise<void>;
  /** Voids the unpaid invoices and ends the subscription, unless it has been paid beyond `paidThrough` meanwhile. */
  endIfUnpaid(subscriptionId: string, paidThrough: Date): Promise<void>;

  /** In cents: what `switchToAnnual` charges when given the same `quotedAt`. */
  quoteAnnual(subscriptionId: string, quotedAt: Date, offer: Offer): Promise<number>;
  /**
   * Starts a paid year now. A declined card changes nothing and is `permission-denied`. If the bank wants 3D Secure,
   * nothing changes until the payment is confirmed at `confirmUrl`, which has to happen within 23 hours. If it would
   * cost anything but `agreedCents` by now, it is `invalid-argument`.
   */
  switchToAnnual(
    subscriptionId: string,
    quotedAt: Date,
    offer: Offer,
    agreedCents: number,
  ): Promise<{ confirmUrl: string } | void>;
  /** Sets what follows the paid year. The annual offer calls a scheduled switch off. */
  setNextCycle(subscriptionId: string, offer: Offer): Promise<void>;

  /** Newest first, without drafts. */
  listInvoices(customerId: string, limit: number): Promise<Invoice[]>;
  /** For a checkout of either kind, or `null` if it has no successful charge. */
  findReceiptUrl(sessionId: string): Promise<string | null>;

  /** Whose billing a webhook is about, or `null` if nobody's. A bad or stale signature is `invalid-argument`. */
  readWebhook(rawBody: string, signature: string): Promise<{ customerId: string } | null>;

  /**
   * What the renewal at `renewsAt` would charge after a switch to this offer. A code's discount does not follow any
   * switch to a cycle that the code is not for, and `endsDiscount` says so. A coupon from the operator does follow.
   */
  quoteRenewal(subscriptionId: string, offer: Offer, renewsAt: Date): Promise<NextCharge & { endsDiscount: boolean }>;
  /** Ends the subscription at once and voids its unpaid invoices. Nothing is refunded. */
  endNow(subscriptionId: string): Promise<void>;
  /**
   * Brings the payment's refunds up to `totalCents`, so a repeat refunds nothing. The provider records it as a duplicate,
   * unless somebody made a `request`. After a refund has come back, only a request that knows of that is tried.
   */
  refundUpTo(paymentId: string, totalCents: number, request?: RefundRequest): Promise<RefundOutcome>;
  /**
   * Gives back what the customer's credit balance paid for this subscription, up to `totalCents` in all, so a repeat adds
   * nothing. A deleted customer has no balance, and gets nothing.
   */
  restoreBalanceUpTo(subscriptionId: string, totalCents: number): Promise<void>;
  /** Tries the method that was chosen last on the open renewal. A decline is no error: the next snapshot shows the result. */
  payWithChosenCard(subscriptionId: string): Promise<void>;
  /** What the next renewal will be charged to, or else the customer's own. */
  findCard(customerId: string): Promise<Card | OtherMethod | null>;

  /**
   * Whose billing has changed since the cursor, whether or not a webhook said so. A change may be reported twice.
   * With no cursor, it goes back as far as the provider remembers.
   */
  listChanges(cursor: string | null): Promise<BillingChanges>;
  /** `null` if it is unknown or deleted. */
  findCustomer(customerId: string): Promise<ProviderCustomer | null>;
  /** Where the provider's own mail goes from now on. Does nothing to a deleted customer. */
  setCustomerEmail(customerId: string, email: string): Promise<void>;
  /** The customers created for this user and not deleted, oldest first. One under a minute old can be missing. */
  findCustomersOf(uid: string): Promise<string[]>;
  /** A page of the customers that are not deleted, newest first. An empty page is the end. */
  listCustomers(after: string | null): Promise<ProviderCustomer[]>;
  /** A page of everyone's payments, newest first, with the cursor of the next. */
  listPayments(after: string | null): Promise<{ payments: PaymentSummary[]; next: string | null }>;
  /** A page of all cash that has moved from `since` on, newest first, with the cursor of the next. */
  listCashMovements(since: Date, after: string | null): Promise<{ movements: CashMovement[]; next: string | null }>;

  /** A code that another redeemable promotion has is `invalid-argument`. */
  createPromotion(promotion: NewPromotion): Promise<Promotion>;
  /** Newest first. With a code, only those that have it, in any case. */
  listPromotions(code?: string): Promise<Promotion[]>;
  /** Nobody can redeem it afterwards. Discounts that it has given go on. */
  endPromotion(promotionId: string): Promise<void>;
}

export type PaymentSummary = Pick<
  Payment,
  'id' | 'customerId' | 'paidAt' | 'amountCents' | 'currency' | 'refundedCents'
> & {
  disputed: boolean;
};

export const WEBHOOK_SIGNATURE_HEADER = 'stripe-signature';
