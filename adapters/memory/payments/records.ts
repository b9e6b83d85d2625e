import * as v from 'valibot';
import { BillingCycle, PricingId } from '#ports/records/account.ts';

/** Every time here is in whole seconds since 1970, as Stripe keeps them. */
const Seconds = v.number();

const Offer = v.object({
  lookupKey: v.picklist([...PricingId.options, 'credit-pack']),
  productName: v.string(),
  amountCents: v.number(),
  currency: v.string(),
  cycle: v.nullable(BillingCycle),
});

const Checkout = v.object({
  id: v.string(),
  offer: Offer,
  status: v.picklist(['open', 'complete', 'expired']),
  /** A complete checkout is `pending` until the bank answers. */
  payment: v.picklist(['none', 'pending', 'paid', 'failed']),
  consentWording: v.nullable(v.string()),
  successUrl: v.string(),
  /** `null` for an embedded checkout. */
  cancelUrl: v.nullable(v.string()),
  createdAt: Seconds,
  expiresAt: Seconds,
});
export type Checkout = v.InferOutput<typeof Checkout>;

const Subscription = v.object({
  id: v.string(),
  checkoutId: v.string(),
  status: v.picklist(['incomplete', 'incomplete_expired', 'active', 'past_due', 'canceled']),
  offer: Offer,
  /** Takes over when the period ends. */
  nextOffer: v.nullable(Offer),
  startedAt: Seconds,
  /** Periods are counted from here, so that a short month does not pull the later ones forward. */
  anchor: Seconds,
  periodsSinceAnchor: v.number(),
  periodStart: Seconds,
  periodEnd: Seconds,
  cancelAt: v.nullable(Seconds),
  /** False after a cancellation in the portal, which sets `cancelAt` alone. */
  cancelAtPeriodEnd: v.boolean(),
  endedAt: v.nullable(Seconds),
});
export type Subscription = v.InferOutput<typeof Subscription>;

const Invoice = v.object({
  id: v.string(),
  subscriptionId: v.string(),
  reason: v.picklist(['subscription_create', 'subscription_cycle', 'subscription_update']),
  status: v.picklist(['draft', 'open', 'paid', 'void']),
  offer: Offer,
  /** The unused part of the month, when a year takes its place. */
  creditCents: v.number(),
  createdAt: Seconds,
  periodEnd: Seconds,
  failedAttempts: v.number(),
  nextAttemptAt: v.nullable(Seconds),
});
export type Invoice = v.InferOutput<typeof Invoice>;

const Dispute = v.object({ id: v.string(), amountCents: v.number(), status: v.picklist(['open', 'won', 'lost']) });

/** A payment that succeeded: for a pack's checkout, for an invoice, or for both a checkout and its first invoice. */
const Charge = v.object({
  id: v.string(),
  checkoutId: v.nullable(v.string()),
  invoiceId: v.nullable(v.string()),
  offer: Offer,
  amountCents: v.number(),
  createdAt: Seconds,
  refunds: v.array(v.object({ id: v.string(), amountCents: v.number(), createdAt: Seconds })),
  disputes: v.array(Dispute),
});
export type Charge = v.InferOutput<typeof Charge>;

/** All that the sandbox knows of one customer. Lists are oldest first. No card number is ever kept. */
export const Customer = v.object({
  id: v.string(),
  email: v.nullable(v.string()),
  deleted: v.boolean(),
  cardDeclines: v.boolean(),
  /** Numbers the customer's objects and events. */
  serial: v.number(),
  checkouts: v.array(Checkout),
  subscriptions: v.array(Subscription),
  invoices: v.array(Invoice),
  charges: v.array(Charge),
});
export type Customer = v.InferOutput<typeof Customer>;

/** An event has Stripe's name for what happened, and the customer. It carries no billing state. */
export const SandboxEvent = v.object({
  id: v.string(),
  type: v.string(),
  customerId: v.string(),
  objectId: v.string(),
  createdAt: Seconds,
});
export type SandboxEvent = v.InferOutput<typeof SandboxEvent>;
