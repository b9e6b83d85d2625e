import type { BillingCycle } from '../records/account.ts';
import type { CodeTarget } from '../records/promotion.ts';

// What the payment provider reports beyond subscriptions and packs. Amounts are what the card is charged, tax included,
// unless a field says otherwise.

export interface Dispute {
  id: string;
  amountCents: number;
  /** A lost one stays lost during an appeal, and is won if that succeeds. */
  status: 'open' | 'won' | 'lost';
}

/** Time that the provider counts as paid for: by a card, a credit balance, a full discount or the operator's word. */
export interface PaidPeriod {
  start: Date;
  end: Date;
  cycle: BillingCycle;
  /** `null` if no card was charged. */
  paymentId: string | null;
  /** What a credit balance paid, if anything. */
  balanceCents?: number;
}

/** A `pending` one has not reached the bank, and counts as refunded. Even one that succeeded can fail, for 30 days. */
export interface PaymentRefund {
  id: string;
  amountCents: number;
  status: 'pending' | 'succeeded' | 'failed';
  at: Date;
  /** When the money of a failed one came back. Only a refund from then on can be in its place. */
  failedAt?: Date;
}

export interface RefundRequest {
  /** How many of the payment's refunds had failed when this one was asked for. */
  knownFailures: number;
}

export type RefundOutcome = 'refunded' | 'pending' | 'refunded-before' | 'refused';

/** A charge that succeeded. One with neither a subscription nor a checkout is for nothing that we sell. */
export interface Payment {
  id: string;
  customerId: string | null;
  paidAt: Date;
  amountCents: number;
  /** The part of the amount that is tax. */
  taxCents: number;
  currency: string;
  method: PaymentMethod | null;
  /** A pack's can be issued a moment after its payment. */
  invoice: { number: string; url: string } | null;
  refundedCents: number;
  /** Oldest first. */
  refunds: PaymentRefund[];
  disputes: Dispute[];
  subscriptionId: string | null;
  /** The checkout of the pack that it bought. */
  packSessionId: string | null;
}

/** Money that moved between a customer and us. It is never changed: what undoes it is another, with a negative amount. */
export interface CashMovement {
  kind: 'payment' | 'refund' | 'dispute';
  amountCents: number;
  currency: string;
  at: Date;
}

/** A renewal that has been tried and is not paid. */
export interface OpenRenewal {
  invoiceId: string;
  amountCents: number;
  /** The bank has not declined it, and waits for the cardholder (3D Secure). */
  needsConfirmation: boolean;
  /** The customer's newest card is not the one that failed, so trying again can help. */
  hasUntriedCard: boolean;
}

/** What the next renewal will charge, after discounts that still apply then, and before any tax that is added. */
export interface NextCharge {
  amountCents: number;
  taxAdded: boolean;
}

/**
 * Why the provider is not charging a card for a running subscription: collection is `paused`, the operator sends
 * `invoices`, a `trial` was given, the invoice was `written-off` (voided or uncollectible), or the state is `unknown`.
 */
export type Hold = 'paused' | 'invoices' | 'trial' | 'written-off' | 'unknown';

/** Something about a subscription that we never set up ourselves. */
export type Oddity = 'quantity' | 'several-items' | 'other-product' | 'other-interval' | 'other-schedule';

export interface Card {
  /** In lower case, such as `visa`. */
  brand: string;
  last4: string;
  expiryMonth: number;
  expiryYear: number;
}

/** A saved way to pay that is no card. */
export interface OtherMethod {
  /** The provider's word for it, such as `link`. */
  type: string;
}

export type PaymentMethod = Pick<Card, 'brand' | 'last4'> | OtherMethod;

export interface ProviderCustomer {
  id: string;
  /** The user that it was created for, or `null` if somebody else created it. */
  uid: string | null;
  email: string | null;
}

export interface BillingChanges {
  /** Each customer once, with the provider's time of its latest change. */
  customers: { customerId: string; changedAt: Date }[];
  /** The same, of the changes for which a webhook is sent. */
  announced: { customerId: string; changedAt: Date }[];
  /** Pass it to the next call. */
  cursor: string;
  /** False if the provider has forgotten events since the cursor, or there was no cursor: anyone may have changed. */
  complete: boolean;
  /** There were too many to read at once, and the cursor leads to the rest. */
  more: boolean;
}

export interface NewPromotion {
  /** Letters and digits. Buyers may type it in any case. */
  code: string;
  /** A whole number from 1 to 100. */
  percentOff: number;
  /** For a subscription: its first payment, every payment, or those within so many months. */
  duration: 'once' | 'forever' | { months: number };
  /** The provider only keeps this. It is the server that refuses the code for anything else. */
  validFor: CodeTarget[];
  maxUses: number | null;
  endsAt: Date | null;
}

/** One made in the provider's dashboard can take a fixed amount off, or be for one customer. */
export interface Promotion extends Omit<NewPromotion, 'percentOff'> {
  id: string;
  percentOff: number | null;
  amountOffCents: number | null;
  uses: number;
  /** False once it has been ended, has expired or is used up. */
  redeemable: boolean;
}
