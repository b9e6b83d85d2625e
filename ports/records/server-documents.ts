import * as v from 'valibot';
import { Timestamp } from '../timestamp.ts';
import { Count, FreeMonth, PricingId } from './account.ts';

/** A payment of a deleted account, which the bank can still take back. */
const FormerPayment = v.object({ id: v.string(), disputableUntil: Timestamp });
export type FormerPayment = v.InferOutput<typeof FormerPayment>;

/** `bookkeeping/{uid}`: kept apart from the account, whose every change reloads the user's pages. */
export const Bookkeeping = v.object({
  /** When the sweep next has work here. */
  dueAt: Timestamp,
  syncVersion: Count,
  syncedAt: v.nullable(Timestamp),
  /** Every customer that the user has been at the provider, oldest first. */
  customerIds: v.array(v.string()),
  /** Second subscriptions that are owed a refund and a cancellation. */
  duplicateIds: v.array(v.string()),
  /** Ended subscriptions that have given back the time that was paid twice, and so pay for no other's. */
  settledIds: v.optional(v.array(v.string()), () => []),
  /** What each payment's refunds should come to, and whether the provider has been asked. */
  refunds: v.optional(v.array(v.object({ paymentId: v.string(), totalCents: Count, asked: v.boolean() })), () => []),
  /** What an operator's refunds should come to. Unlike `refunds`, they never end a subscription. */
  promisedRefunds: v.optional(v.array(v.object({ paymentId: v.string(), totalCents: Count }))),
  /** The facts about recent payments that the writer has been mailed. */
  told: v.optional(v.array(v.string())),
  /** When a fact that was too fresh to be told is ready. */
  newsDueAt: v.nullish(Timestamp),
  /** Each blocks purchases until the operator lifts it. */
  lostDisputeIds: v.optional(v.array(v.string()), () => []),
  liftedDisputeIds: v.optional(v.array(v.string()), () => []),
  /** Those of `lostDisputeIds` that are the inbox's `unverifiedDisputeIds`. They go once the address is verified. */
  borrowedDisputeIds: v.optional(v.array(v.string())),
  /** What a deletion under way is about to hand on to the inbox. */
  formerPayments: v.optional(v.array(FormerPayment)),
  /** The latest preview of a switch. */
  lastQuote: v.optional(
    v.object({ pricingId: PricingId, quotedAt: Timestamp, amountDueCents: Count, consentWording: v.string() }),
  ),
  /** The address that the rest of our records were last brought in line with, and how often it has changed. */
  address: v.nullish(v.object({ email: v.string(), changes: Count })),
  deletion: v.nullable(
    v.object({
      requestedAt: Timestamp,
      finishedAt: v.nullable(Timestamp),
      /** Deleted customers whose last payment may still arrive. */
      pendingCustomerIds: v.optional(v.array(v.string())),
    }),
  ),
});
export type Bookkeeping = v.InferOutput<typeof Bookkeeping>;

/** `refund_orders/{paymentId}`: an operator's refund, until all of it is done. */
export const RefundOrder = v.object({
  uid: v.string(),
  /** What the payment's refunds should come to. */
  totalCents: Count,
  /** How many of its refunds had failed when this one was ordered. */
  knownFailures: v.optional(Count, 0),
  /** Ended once the money has gone back. */
  endSubscriptionId: v.nullable(v.string()),
  /** When the sweep takes it up. */
  dueAt: Timestamp,
});
export type RefundOrder = v.InferOutput<typeof RefundOrder>;

const ReportItem = v.object({
  kind: v.string(),
  /** The provider's id of the subscription, payment, dispute, checkout or customer. */
  subjectId: v.string(),
  text: v.string(),
  since: Timestamp,
});
export type ReportItem = v.InferOutput<typeof ReportItem>;

/** `billing_reports/{uid}`: what the operator should look at. It exists only while it has items. */
export const BillingReport = v.object({ uid: v.string(), items: v.array(ReportItem) });
export type BillingReport = v.InferOutput<typeof BillingReport>;

/** `customers/{customerId}`: whose billing a webhook is about, and when one was last handled. */
export const CustomerLink = v.object({ uid: v.string(), webhookAt: v.optional(Timestamp) });

/** `trial_claims/{hash of the inbox}`. It outlives the account and does not name it. */
export const TrialClaim = v.object({ claimedAt: Timestamp });

/** `carry_overs/{hash of the inbox}`: what passes between the accounts of one inbox. It names none of them. */
export const Inbox = v.object({
  /** An account is given its Free credits. */
  taken: v.optional(v.boolean(), false),
  /** The month that the last such account had begun, for the next one to continue. */
  freeMonth: v.nullable(FreeMonth),
  /** When that month ends, and the sweep forgets it. */
  dueAt: v.nullable(Timestamp),
  /** Those of every verified account that the inbox has had. */
  lostDisputeIds: v.array(v.string()),
  /** Those of its unverified accounts, which may be a stranger's. They block only others that are unverified. */
  unverifiedDisputeIds: v.optional(v.array(v.string())),
  /** Those of its deleted accounts. A lost dispute joins the one list or the other, as the account was `verified`. */
  formerPayments: v.optional(v.array(v.object({ ...FormerPayment.entries, verified: v.boolean() }))),
  liftedDisputeIds: v.optional(v.array(v.string()), () => []),
});
export type Inbox = v.InferOutput<typeof Inbox>;

/** `consents/{id}`: an agreement to automatic renewal. It outlives the account. */
export const Consent = v.object({
  uid: v.string(),
  customerId: v.string(),
  subscriptionId: v.string(),
  pricingId: PricingId,
  wording: v.string(),
  acceptedAt: Timestamp,
});
export type Consent = v.InferOutput<typeof Consent>;

/** A paragraph of a mail. The text part and the HTML part are both made from these. */
export const MailBlock = v.variant('kind', [
  v.object({ kind: v.literal('paragraph'), text: v.string() }),
  /** The text part gives the address under the sentence, and the HTML part a button with the label. */
  v.object({ kind: v.literal('link'), text: v.string(), label: v.string(), url: v.string() }),
  /** Labeled values. If `typed`, a user chose them. No other block holds a user's words. */
  v.object({
    kind: v.literal('facts'),
    rows: v.array(v.object({ label: v.string(), value: v.string() })),
    typed: v.boolean(),
  }),
  /** Who sent the mail, and why. */
  v.object({
    kind: v.literal('footer'),
    text: v.string(),
    link: v.optional(v.object({ label: v.string(), url: v.string() })),
  }),
]);
export type MailBlock = v.InferOutput<typeof MailBlock>;

/** `mail/{uid}-{fact}`. A sent mail stays, so that its fact is never mailed again. */
export const QueuedMail = v.object({
  uid: v.string(),
  /** A fixed address. Without one, the mail goes to the address that the user has when it is sent. */
  to: v.optional(v.string()),
  subject: v.string(),
  text: v.string(),
  /** What `text` was made from. Mail of formats 1 and 2 has none. */
  body: v.optional(v.array(MailBlock)),
  queuedAt: Timestamp,
  /** The next try, or `null` when there will be none. */
  dueAt: v.nullable(Timestamp),
  attempts: Count,
  sentAt: v.nullable(Timestamp),
  /** Why it can never be sent, such as the mail server's refusal of the address. */
  undeliverable: v.optional(v.string()),
  /** Removes it, with its address, once it is sent or found undeliverable. For mail that outlives its account. */
  discard: v.optional(v.boolean()),
  /** Neither a payment nor the law demands it, so it is dropped once its recipient has had too many. */
  optional: v.optional(v.boolean()),
});
export type QueuedMail = v.InferOutput<typeof QueuedMail>;

/** `mail_counts/{hash of the kind and the inbox}`: a hash of each mail that it was sent in the day that ends at `dueAt`. */
export const MailCount = v.object({ mails: v.array(v.string()), dueAt: Timestamp });

/** `email_changes/{uid}`: the latest request to change the address. */
export const EmailChange = v.object({
  email: v.string(),
  /** Of the code in the mailed link, which is stored nowhere. */
  digest: v.string(),
  /** The user's, at the request. */
  sessionsValidFrom: Timestamp,
  expiresAt: Timestamp,
  /** Set while a call confirms it. */
  confirmingUntil: v.nullable(Timestamp),
  confirmed: v.boolean(),
  /** When the sweep forgets it. */
  dueAt: Timestamp,
});
export type EmailChange = v.InferOutput<typeof EmailChange>;

/** `former_addresses/{uid}-{number}`: lets support find an account for someone who writes from its old address. */
export const FormerAddress = v.object({ uid: v.string(), email: v.string(), until: Timestamp });

const Term = v.nullable(v.string());

/** `search_terms/{uid}`: what the console finds a writer by, beside their address. The names are folded. */
export const SearchTerms = v.object({ name: Term, lastName: Term, google: Term, apple: Term });
export type SearchTerms = v.InferOutput<typeof SearchTerms>;

/** `address_queue/{uid}`: when the sweep sees a change of address through. */
export const AddressFollowUp = v.object({ dueAt: Timestamp });

/** `rate_limits/{uid}`: the open window of each limit. */
export const RateWindows = v.record(v.string(), v.object({ startedAt: Timestamp, count: Count }));
export type RateWindows = v.InferOutput<typeof RateWindows>;

/** `sample_data/year` */
export const SampleData = v.object({ writers: v.number() });
