import * as v from 'valibot';
import { BillingCycle, PricingId } from '#ports/records/account.ts';
import { CodeTarget } from '#ports/records/promotion.ts';

// A field with a default is one that format 1 lacks.

/** Every time here is in whole seconds since 1970, as Stripe keeps them. */
const Seconds = v.number();

const orNull = <Schema extends v.GenericSchema>(schema: Schema) => v.optional(v.nullable(schema), () => null);
const Cents = v.optional(v.number(), 0);
const Flag = v.optional(v.boolean(), false);
const Quantity = v.optional(v.number(), 1);

const Offer = v.object({
  lookupKey: v.picklist([...PricingId.options, 'credit-pack']),
  productName: v.string(),
  amountCents: v.number(),
  currency: v.string(),
  cycle: v.nullable(BillingCycle),
  credits: v.optional(v.number()),
  /** Any tax is then a part of the amount. */
  taxIncluded: v.optional(v.boolean()),
});
export type PricedOffer = v.InferOutput<typeof Offer>;

const Card = v.object({
  id: v.string(),
  brand: v.string(),
  last4: v.string(),
  expiryMonth: v.number(),
  expiryYear: v.number(),
  /** What the bank says to a charge. */
  answer: v.picklist(['pays', 'declined', 'needs-confirmation']),
});
export type Card = v.InferOutput<typeof Card>;

/** The sandbox's cards differ only in their last digits. */
export const CARD_FACE = { brand: 'visa', expiryMonth: 12, expiryYear: 2034 };

const Coupon = v.object({
  percentOff: v.nullable(v.number()),
  amountOffCents: v.nullable(v.number()),
  duration: v.union([v.picklist(['once', 'forever']), v.object({ months: v.number() })]),
  /** Missing if whoever made it did not say. */
  validFor: v.optional(v.array(CodeTarget)),
});
export type Coupon = v.InferOutput<typeof Coupon>;

/** A promotion code. It belongs to the account, not to a customer. */
export const Promotion = v.object({
  id: v.string(),
  code: v.string(),
  coupon: Coupon,
  active: v.boolean(),
  maxUses: v.nullable(v.number()),
  uses: v.number(),
  createdAt: Seconds,
  endsAt: v.nullable(Seconds),
});
export type Promotion = v.InferOutput<typeof Promotion>;

/** A coupon on a subscription. One for a single payment is removed by the invoice that uses it. */
const Discount = v.object({
  id: v.string(),
  coupon: Coupon,
  promotionId: v.nullable(v.string()),
  startedAt: Seconds,
  endsAt: v.nullable(Seconds),
});
export type Discount = v.InferOutput<typeof Discount>;

const Checkout = v.object({
  id: v.string(),
  offer: Offer,
  quantity: Quantity,
  status: v.picklist(['open', 'complete', 'expired']),
  /** A complete checkout is `pending` until the bank answers. */
  payment: v.picklist(['none', 'pending', 'paid', 'failed']),
  consentWording: v.nullable(v.string()),
  notice: v.optional(v.string()),
  successUrl: v.string(),
  /** `null` for an embedded checkout. */
  cancelUrl: v.nullable(v.string()),
  promotionId: orNull(v.string()),
  tax: Flag,
  /** Whether a single payment gets an invoice. */
  createsInvoice: Flag,
  /** The customer's when it was completed. It outlasts the customer. */
  email: v.nullish(v.string()),
  /** Of the card that paid. A single payment does not save its card. */
  last4: v.optional(v.string()),
  createdAt: Seconds,
  expiresAt: Seconds,
});
export type Checkout = v.InferOutput<typeof Checkout>;

/** What a schedule's next phase sets besides the price. Whatever it leaves out, the subscription loses. */
const Phase = v.object({
  cardId: v.nullable(v.string()),
  keepsDiscount: v.boolean(),
  tax: v.boolean(),
  quantity: v.number(),
});
export type Phase = v.InferOutput<typeof Phase>;

const Subscription = v.object({
  id: v.string(),
  /** `null` if it was made in the dashboard. */
  checkoutId: v.nullable(v.string()),
  status: v.picklist(['incomplete', 'incomplete_expired', 'trialing', 'active', 'past_due', 'canceled']),
  offer: Offer,
  quantity: Quantity,
  discount: orNull(Discount),
  tax: Flag,
  /** Charged in place of the customer's default card. */
  cardId: orNull(v.string()),
  /** Invoices are sent to the customer, and no card is charged. */
  sendsInvoices: Flag,
  /** While collection is paused: what becomes of each new invoice. */
  pause: orNull(v.picklist(['void', 'keep_as_draft', 'mark_uncollectible'])),
  /** Takes over when the period ends, with `nextPhase`. */
  nextOffer: v.nullable(Offer),
  nextPhase: orNull(Phase),
  /** A switch that takes effect if its invoice is paid in time. */
  pendingUpdate: orNull(v.object({ invoiceId: v.string(), expiresAt: Seconds, endsDiscount: Flag })),
  startedAt: Seconds,
  /** Periods are counted from here, so that a short month does not pull the later ones forward. */
  anchor: Seconds,
  periodsSinceAnchor: v.number(),
  periodStart: Seconds,
  periodEnd: Seconds,
  cancelAt: v.nullable(Seconds),
  /** False after a cancellation in the portal, which sets `cancelAt` alone. */
  cancelAtPeriodEnd: v.boolean(),
  cancelRequestedAt: orNull(Seconds),
  endedAt: v.nullable(Seconds),
});
export type Subscription = v.InferOutput<typeof Subscription>;

const CreditNote = v.object({ id: v.string(), amountCents: v.number(), to: v.picklist(['refund', 'balance']) });

/** It bills the time from `createdAt` to `periodEnd`. A pack's is `manual`, and names its checkout. */
const Invoice = v.object({
  id: v.string(),
  subscriptionId: v.nullable(v.string()),
  checkoutId: orNull(v.string()),
  reason: v.picklist(['subscription_create', 'subscription_cycle', 'subscription_update', 'manual']),
  status: v.picklist(['draft', 'open', 'paid', 'void', 'uncollectible']),
  offer: Offer,
  quantity: Quantity,
  discountCents: Cents,
  /** The unused part of the period that this one takes the place of. */
  creditCents: v.number(),
  taxCents: Cents,
  /** Taken from the customer's credit balance. Negative if the invoice collects a debt, or leaves a credit. */
  balanceCents: Cents,
  createdAt: Seconds,
  periodEnd: Seconds,
  /** For an invoice that was sent to the customer, until it is overdue. */
  dueAt: orNull(Seconds),
  /** The provider's own attempts, which follow its schedule of retries. */
  failedAttempts: v.number(),
  nextAttemptAt: v.nullable(Seconds),
  /** The saved card that the latest attempt failed on, and whether that attempt still waits for 3D Secure. */
  failedCardId: orNull(v.string()),
  needsConfirmation: Flag,
  creditNotes: v.optional(v.array(CreditNote), () => []),
});
export type Invoice = v.InferOutput<typeof Invoice>;

const Dispute = v.object({
  id: v.string(),
  amountCents: v.number(),
  status: v.picklist(['open', 'won', 'lost']),
  createdAt: v.optional(Seconds),
  closedAt: v.optional(Seconds),
});

const Refund = v.object({
  id: v.string(),
  amountCents: v.number(),
  createdAt: Seconds,
  status: v.optional(v.picklist(['pending', 'succeeded', 'failed']), 'succeeded'),
  failedAt: v.optional(Seconds),
});

/** A payment that succeeded: for a checkout, an invoice or both. One made by hand has neither, and no offer. */
const Charge = v.object({
  id: v.string(),
  checkoutId: v.nullable(v.string()),
  invoiceId: v.nullable(v.string()),
  offer: v.nullable(Offer),
  /** `null` for a card that was not saved. */
  cardId: orNull(v.string()),
  amountCents: v.number(),
  createdAt: Seconds,
  refusesRefunds: Flag,
  /** Its refunds stay pending, as they do while the seller's balance does not cover them. */
  delaysRefunds: Flag,
  refunds: v.array(Refund),
  disputes: v.array(Dispute),
});
export type Charge = v.InferOutput<typeof Charge>;

const StoredCustomer = v.object({
  id: v.string(),
  uid: orNull(v.string()),
  email: v.nullable(v.string()),
  createdAt: v.optional(Seconds, 0),
  deleted: v.boolean(),
  country: orNull(v.string()),
  taxId: orNull(v.string()),
  /** Comes off the next invoices. Negative if the customer owes it. */
  creditBalanceCents: Cents,
  /** What the server has put back into that balance, for a subscription that it had paid. */
  restorations: v.optional(v.array(v.object({ id: v.string(), subscriptionId: v.string(), amountCents: Cents }))),
  cards: v.optional(v.array(Card), () => []),
  /** The portal sets it. A checkout sets only its subscription's card. */
  defaultCardId: orNull(v.string()),
  /** The newest card at the time when the default was last settled. */
  seenCardId: orNull(v.string()),
  /** Only format 1 has it, in place of the cards. */
  cardDeclines: v.optional(v.boolean()),
  /** Numbers the customer's objects and events. */
  serial: v.number(),
  checkouts: v.array(Checkout),
  subscriptions: v.array(Subscription),
  invoices: v.array(Invoice),
  charges: v.array(Charge),
});
export type Customer = Omit<v.InferOutput<typeof StoredCustomer>, 'cardDeclines'>;

function withCardOfFormat1(stored: v.InferOutput<typeof StoredCustomer>): Customer {
  if (stored.cardDeclines === undefined) return stored;
  const { cardDeclines, ...customer } = stored;
  if (customer.subscriptions.length === 0) return customer;
  const id = `${customer.id.replace('cus', 'pm')}_0`;
  for (const invoice of customer.invoices) if (invoice.failedAttempts > 0) invoice.failedCardId = id;
  const card: Card = { id, ...CARD_FACE, last4: '4242', answer: cardDeclines ? 'declined' : 'pays' };
  return { ...customer, cards: [card], defaultCardId: id };
}

/** All that the sandbox knows of one customer. Lists are oldest first. No card number is ever kept. */
export const Customer = v.pipe(StoredCustomer, v.transform(withCardOfFormat1));

/** An event has Stripe's name for what happened, and the customer. It carries no billing state. */
export const SandboxEvent = v.object({
  id: v.string(),
  type: v.string(),
  customerId: v.string(),
  objectId: v.string(),
  createdAt: Seconds,
});
export type SandboxEvent = v.InferOutput<typeof SandboxEvent>;
