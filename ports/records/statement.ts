import * as v from 'valibot';
import { Timestamp } from '../timestamp.ts';
import { Count } from './account.ts';

export const Wish = v.picklist(['cancel', 'withdraw-pro', 'withdraw-pack']);
export type Wish = v.InferOutput<typeof Wish>;

/** One payment's refund, with its arithmetic: `paidCents - spentCents - refundedCents = refundCents`, or zero. */
export const RefundLine = v.object({
  /** `null` if no card was charged, as with a code of 100%. */
  paymentId: v.nullable(v.string()),
  paidAt: Timestamp,
  /** Spends from then on count against that later payment, even if it is disputed and so has no line. */
  nextPaidAt: v.optional(Timestamp),
  /** If that payment is a switch to annual, the rest of this month's credits still count here. */
  nextIsSwitch: v.optional(v.boolean()),
  /** When this payment or an earlier one made that switch. Credits that were given by then do not count here. */
  switchedAt: v.optional(Timestamp),
  /** After any discount and with any tax, so that both go back as they were charged. */
  paidCents: Count,
  credits: Count,
  spent: Count,
  /** For a month that a switch to annual cut short: how much of its time had passed, from 0 to 1. */
  elapsedShare: v.optional(v.number()),
  /** For the spent credits, or for that time if it comes to more. */
  spentCents: Count,
  /** Paid from a credit balance, beside `paidCents`. */
  balanceCents: v.optional(Count),
  /** Refunded before. */
  refundedCents: Count,
  /** How many earlier refunds the bank had sent back at the confirmation. They do not stop this one. */
  failedRefunds: v.optional(Count),
  refundCents: Count,
});
export type RefundLine = v.InferOutput<typeof RefundLine>;

/** Something that a writer can cancel or withdraw from. */
export const Choice = v.object({
  id: v.string(),
  wish: Wish,
  /** Such as "Pro Annual". */
  contract: v.string(),
  /** The last moment at which to withdraw on these terms. `null` for a cancellation. */
  until: v.nullable(Timestamp),
  /** If a later payment has a deadline of its own, as a switch soon after the purchase does. */
  lastUntil: v.optional(Timestamp),
  /** When what was bought ends, or `null` for at once. */
  endsAt: v.nullable(Timestamp),
  lines: v.array(RefundLine),
  currency: v.string(),
});
export type Choice = v.InferOutput<typeof Choice>;

const declared = { uid: v.string(), name: v.string(), email: v.string(), wish: Wish, statedAt: Timestamp };

/** `statement_links/{digest of the mailed code}`: what somebody asked for while signed out. It changes nothing yet. */
export const StatementLink = v.object({ ...declared, dueAt: Timestamp });
export type StatementLink = v.InferOutput<typeof StatementLink>;

/** `statements/{uid}-{choice}`: a confirmed cancellation or withdrawal. Like a consent, it outlives the account. */
export const Statement = v.object({
  ...declared,
  contract: v.string(),
  confirmedAt: Timestamp,
  /** For Pro: its subscription, the run and size of the allowance that it gave, and from when on its payments go back. */
  pro: v.nullable(
    v.object({ subscriptionId: v.string(), run: Count, runEndsAt: Timestamp, limit: Count, refundsFrom: Timestamp }),
  ),
  lines: v.array(RefundLine),
  currency: v.string(),
  /** What the writer was told had been done. `null` until it is done. */
  outcome: v.nullable(v.string()),
  /** When the sweep takes it up, until then. */
  dueAt: v.nullable(Timestamp),
});
export type Statement = v.InferOutput<typeof Statement>;
