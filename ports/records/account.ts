import * as v from 'valibot';
import { Timestamp } from '../timestamp.ts';

export const Count = v.pipe(v.number(), v.safeInteger(), v.minValue(0));

export const PricingId = v.picklist(['pro-monthly', 'pro-annual'], 'Unknown plan.');
export type PricingId = v.InferOutput<typeof PricingId>;

export const BillingCycle = v.picklist(['monthly', 'annual']);
export type BillingCycle = v.InferOutput<typeof BillingCycle>;

export const Task = v.picklist(['brainstorm', 'character', 'dialogue']);
export type Task = v.InferOutput<typeof Task>;

export const Tier = v.picklist(['free', 'trial', 'pro']);
export type Tier = v.InferOutput<typeof Tier>;

/** Whether an account is `given` Free credits, or else why not: its address, or another account of its inbox. */
export const FreeCredits = v.picklist(['given', 'unverified', 'shared-inbox']);
export type FreeCredits = v.InferOutput<typeof FreeCredits>;

/** This month's plan credits. */
const Allowance = v.object({
  tier: Tier,
  /** Counts the fresh starts between Free, trial and Pro. With `month`, it names one allowance. */
  term: Count,
  /** The term with which this run began, if it has since been restarted, resumed or put back to the right month. */
  firstTerm: v.nullish(Count),
  anchor: Timestamp,
  /** Whole months between the anchor and the latest refill. */
  month: Count,
  /** What the month was given, whatever its tier gives today. Formats 1 and 2 lack it: see `SubscriptionDocument`. */
  limit: v.optional(Count, 0),
  credits: Count,
});
export type Allowance = v.InferOutput<typeof Allowance>;

/** Tax is added to a price (`true`), is part of it (`included`), or is not charged. */
export const Tax = v.union([v.boolean(), v.literal('included')], 'Expected true, false or "included"');
export type Tax = v.InferOutput<typeof Tax>;

/** What the next renewal will charge, after discounts and before any tax that is added. */
export const NextCharge = v.object({ amountCents: Count, taxAdded: v.boolean() });

/** A subscription that grants nothing because it is unpaid, but has not ended and can still be cancelled. */
export const OnHold = v.object({
  subscriptionId: v.string(),
  reason: v.picklist(['paused', 'invoices', 'trial', 'written-off', 'unknown']),
  /** Set while the first renewal after the hold has been tried and is not paid. The subscription ends at `payBy`. */
  failedRenewal: v.optional(v.object({ payBy: Timestamp, needsConfirmation: v.boolean() })),
});
export type OnHold = v.InferOutput<typeof OnHold>;
export type FailedRenewal = NonNullable<OnHold['failedRenewal']>;

/** Our copy of the one provider subscription that grants credits. */
const Subscription = v.object({
  id: v.string(),
  paymentFailed: v.boolean(),
  cycle: BillingCycle,
  /** The cycle that takes over when the period ends, if a switch is scheduled. */
  nextCycle: v.nullable(BillingCycle),
  /** Its list price. */
  nextAmountCents: v.optional(Count),
  amountCents: Count,
  currency: v.string(),
  startedAt: Timestamp,
  periodStart: Timestamp,
  periodEnd: Timestamp,
  paidThrough: Timestamp,
  cancelAt: v.nullable(Timestamp),
  nextCharge: v.nullish(NextCharge, null),
  /** When the discount in `nextCharge` runs out, if that is known. */
  discountEndsAt: v.optional(Timestamp),
  /** The price of this period, if a discount lowered it. Formats 1 and 2 do not say. */
  discountedCents: v.optional(v.nullable(Count)),
  /** The terms that it was sold on. Formats 1 and 2 do not say. */
  tax: v.optional(Tax),
  /** How much of its price is tax, from 0 to 1, if any is. */
  includedTaxShare: v.optional(v.number()),
  /** The operator has paused its payments. */
  paused: v.optional(v.boolean(), false),
  /** The renewal that has been tried and is not paid. */
  openRenewal: v.nullish(v.object({ amountCents: Count, needsConfirmation: v.boolean() }), null),
});
export type Subscription = v.InferOutput<typeof Subscription>;

/** Running totals, so that no page has to read the usage entries. Days are UTC days since 1970. */
export const Activity = v.object({
  total: Count,
  byTask: v.object({ brainstorm: Count, character: Count, dialogue: Count, other: Count }),
  /** The day of the last element of `daily`. */
  lastDay: Count,
  /** Credits spent per day, oldest first, for at most 53 weeks. */
  daily: v.array(Count),
});
export type Activity = v.InferOutput<typeof Activity>;

const dayEntries = {
  /** Such as `America/Los_Angeles`: the zone that a client last reported. */
  timeZone: v.string(),
  /** Days that a change of zone skipped or cut short. They do not break a streak. */
  bridgedDays: v.array(Count),
};

/** `Activity` by the writer's own days. Each spend stands on its day in the zone that was known at the time. */
export const LocalActivity = v.object({ ...Activity.entries, ...dayEntries, today: Count });
export type LocalActivity = v.InferOutput<typeof LocalActivity>;

/** What `LocalActivity` is derived from. */
const LocalDays = v.object({
  ...dayEntries,
  lastDay: Count,
  daily: v.array(Count),
  /** The zone for the early spends: those from before any zone was known. */
  firstZone: v.string(),
  /** Early spends after this moment have been moved from their UTC days. `null` until that recount. */
  recountedAfter: v.nullable(Timestamp),
  /** Counts the releases of early spends, so that a recount can tell that it has missed one. */
  earlyReleases: Count,
});
export type LocalDays = v.InferOutput<typeof LocalDays>;

/** What the last sync found out of the ordinary, so that the plan can be shown without asking the provider. */
export const BillingNotes = v.object({
  /** A lost dispute blocks every sale. */
  disputed: v.optional(v.boolean()),
  /** A subscription that grants nothing has not ended: its first payment is `pending`, or it is `held`. */
  otherSubscription: v.optional(v.picklist(['pending', 'held'])),
  /** The operator has set the subscription up in a way that a switch would undo. */
  specialTerms: v.optional(v.boolean()),
  /** The subscription renews for now, and is set to end on this date in a later period. */
  endsAt: v.optional(Timestamp),
  /** Comes off the next charges. Negative if it is owed, and is added to the next one. */
  creditBalanceCents: v.optional(v.pipe(v.number(), v.safeInteger())),
});
export type BillingNotes = v.InferOutput<typeof BillingNotes>;

/** What is left of a month of Free credits. Format 2 has no `limit`, and gave 15. */
export const FreeMonth = v.object({ anchor: Timestamp, month: Count, limit: v.optional(Count, 15), credits: Count });
export type FreeMonth = v.InferOutput<typeof FreeMonth>;

const StoredAccount = v.object({
  uid: v.string(),
  customerId: v.nullable(v.string()),
  allowance: Allowance,
  /** An account of format 1 or 2 lacks it until its next visit. Read it with `freeCreditsOf`. */
  freeCredits: v.optional(FreeCredits),
  /** The inbox whose Free credits it is given. */
  inboxKey: v.nullish(v.string()),
  /** What this Free month would have brought, if it brought nothing. */
  withheldCredits: v.nullish(Count),
  /** The Free month that a trial or Pro took the place of. */
  interruptedMonth: v.nullish(FreeMonth),
  bonusCredits: Count,
  usageThisPeriod: Count,
  /** `null` until the trial starts or is forfeited. */
  trialEndsAt: v.nullable(Timestamp),
  /** The trial's allowance as it ran out, in case a wrong clock ended it. */
  lapsedTrial: v.optional(Allowance),
  subscription: v.nullable(Subscription),
  /** The last Pro allowance, in case its subscription turns out not to have ended. */
  lapsedPro: v.nullable(
    v.object({
      subscriptionId: v.string(),
      allowance: Allowance,
      /** The subscription as it last was, until the provider confirms that it has ended or is on hold. */
      unconfirmed: v.nullish(Subscription, null),
    }),
  ),
  onHold: v.nullish(OnHold, null),
  billingNotes: v.optional(BillingNotes),
  /** What a period brought in while the subscription still had a next charge. A canceled one goes on counting for that. */
  lastRate: v.optional(v.object({ subscriptionId: v.string(), cycle: BillingCycle, cents: Count })),
  /** Counts the subscription's changes, to name their entries. */
  subscriptionChanges: Count,
  packsBought: v.optional(Count),
  /** Formats 1 and 2 list the packs in place of counting them. The entries hold all that is in this list. */
  packs: v.optional(v.record(v.string(), v.unknown())),
  /** Counts the entries about packs and grants, to order them, and to show that a reader has missed none. */
  addOnEntries: v.optional(Count, 0),
  activity: Activity,
  /** Absent until a client reports a time zone. */
  localDays: v.optional(LocalDays),
  /** The latest spend of each device, newest first. */
  deviceSpends: v.optional(v.array(v.object({ deviceId: v.string(), at: Timestamp }))),
});

/** Everything that the ledger decides on. */
export const Account = v.pipe(
  StoredAccount,
  v.transform(({ packs = {}, packsBought = Object.keys(packs).length, ...account }) => ({ ...account, packsBought })),
);
export type Account = v.InferOutput<typeof Account>;
