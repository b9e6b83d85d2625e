import * as v from 'valibot';
import { Activity, Count, PricingId, Task } from './records/account.ts';
import { CreditSummary, Entitlements, SubscriptionListing, UserSubscription } from './records/user-subscription.ts';
import { Timestamp } from './timestamp.ts';

export const CALLABLE_REGION = 'us-central1';
export const CALLABLE_TIMEOUT_MS = 70_000;
export const MAX_REQUEST_BYTES = 64_000;

/** The request header in which the AI gateway sends its secret. */
export const GATEWAY_SECRET_HEADER = 'x-gateway-secret';

const Id = v.pipe(v.string('Expected an id.'), v.regex(/^(?!__)[\w-]{1,255}$/, 'Expected an id.'));

const RequestId = v.pipe(
  v.string('Expected 1 to 128 characters.'),
  v.regex(/^[^\p{Surrogate}]{1,128}$/u, 'Expected 1 to 128 characters.'),
);

/** valibot takes an array for an object, and the protocol does not. */
const payload = <Entries extends v.ObjectEntries>(entries: Entries) =>
  v.pipe(
    v.custom<v.InferInput<v.StrictObjectSchema<Entries, string>>>(
      (data) => !Array.isArray(data),
      'Expected an object.',
    ),
    v.strictObject(entries, 'Missing, unexpected or not an object.'),
  );

const Nothing = v.nullish(payload({}));
const Done = v.object({ success: v.boolean(), message: v.string() });
const Link = v.object({ url: v.string() });

export const Invoice = v.object({
  id: v.string(),
  number: v.nullable(v.string()),
  /** In seconds. */
  created: Count,
  /** In cents. */
  amountPaid: Count,
  currency: v.string(),
  /** `paid`, `open`, `void`, `uncollectible`, or another of the provider's words. */
  status: v.string(),
  invoicePdfUrl: v.nullable(v.string()),
});
export type Invoice = v.InferOutput<typeof Invoice>;

export const SubscriptionOverview = v.object({
  subscriptions: v.array(SubscriptionListing),
  userSubscription: UserSubscription,
  creditSummary: CreditSummary,
  entitlements: Entitlements,
  activity: Activity,
  /** The billing clock's time. Pages count days from it, not from the device's clock. */
  asOf: Timestamp,
});
export type SubscriptionOverview = v.InferOutput<typeof SubscriptionOverview>;

export const SwitchQuote = v.object({
  /** Charged on confirming: the year less the unused part of the month, or nothing. */
  amountDueCents: Count,
  currency: v.string(),
  startsAt: Timestamp,
  /** The renewal terms that confirming agrees to. */
  consentWording: v.string(),
  /** Pass these two to `switchPlan`, which then charges exactly the amount quoted. */
  subscriptionId: v.string(),
  quotedAt: Timestamp,
});
export type SwitchQuote = v.InferOutput<typeof SwitchQuote>;

const forUser = <Input, Output>(input: Input, output: Output) => ({ access: 'user' as const, input, output });

const table = {
  createCustomToken: forUser(payload({ uid: Id }), v.object({ success: v.boolean(), customToken: v.string() })),
  /** Opens the account, and starts the trial of a verified address, on first use. Never calls the provider. */
  getUserSubscriptions: forUser(Nothing, SubscriptionOverview),
  /** Fetches the provider's present state. For the return from a checkout or the portal. */
  syncUserBilling: forUser(Nothing, SubscriptionOverview),
  createProPurchaseSession: forUser(
    payload({ pricingId: PricingId }),
    v.object({ clientSecret: v.nullish(v.string(), '') }),
  ),
  createCreditPackCheckoutSession: forUser(Nothing, Link),
  createStripePortalSession: forUser(payload({ returnUrl: v.pipe(v.string(), v.maxLength(2000)) }), Link),
  cancelUserSubscription: forUser(payload({ subscriptionId: Id }), Done),
  reactivateUserSubscription: forUser(payload({ subscriptionId: Id }), Done),
  /** Asking for `pro-annual` while a switch to monthly is scheduled calls that switch off. */
  previewPlanSwitch: forUser(payload({ pricingId: PricingId }), SwitchQuote),
  switchPlan: forUser(payload({ pricingId: PricingId, subscriptionId: Id, quotedAt: Timestamp }), Done),
  getUserInvoices: forUser(
    v.nullish(payload({ limit: v.nullish(v.pipe(v.number(), v.integer(), v.minValue(1), v.maxValue(100))) })),
    v.object({ invoices: v.array(Invoice) }),
  ),
  getReceiptForSessionId: forUser(
    payload({ stripeSessionId: Id }),
    v.object({ receiptUrl: v.nullable(v.string()), error: v.nullable(v.string()) }),
  ),
  spendCredit: forUser(
    payload({ requestId: RequestId, task: v.nullish(Task) }),
    v.object({ creditSummary: CreditSummary }),
  ),
  releaseCredit: {
    access: 'gateway' as const,
    input: payload({ uid: Id, requestId: RequestId }),
    output: v.object({ creditSummary: CreditSummary }),
  },
  signOutEverywhere: forUser(Nothing, Done),
  /** Without a cursor: everything but the credit history, and its first page. With one: the next page alone. */
  exportUserData: forUser(
    v.nullish(payload({ cursor: v.nullish(v.pipe(v.string(), v.maxLength(1400))) })),
    v.object({
      records: v.nullable(v.record(v.string(), v.unknown())),
      creditHistory: v.array(v.record(v.string(), v.unknown())),
      cursor: v.nullable(v.string()),
    }),
  ),
  /** Needs a sign-in in the browser within the last five minutes. */
  deleteUserAccount: forUser(payload({ confirm: v.literal(true) }), Done),
};

export type CallableName = keyof typeof table;

/** What a client sends. */
export type CallableRequest<Name extends CallableName> = v.InferInput<(typeof table)[Name]['input']>;

/** What a handler receives. */
export type CallableInput<Name extends CallableName> = v.InferOutput<(typeof table)[Name]['input']>;

export type CallableOutput<Name extends CallableName> = v.InferOutput<(typeof table)[Name]['output']>;

/** Every callable function: who may call it, what it takes and what it returns. */
export const callables: {
  [Name in CallableName]: {
    access: 'user' | 'gateway';
    input: v.GenericSchema<CallableRequest<Name>, CallableInput<Name>>;
    output: v.GenericSchema<unknown, CallableOutput<Name>>;
  };
} = table;

export const isCallableName = (name: string): name is CallableName => Object.hasOwn(callables, name);

export type GatewayCallable = {
  [Name in CallableName]: (typeof table)[Name]['access'] extends 'gateway' ? Name : never;
}[CallableName];

export const isGatewayCallable = (name: CallableName): name is GatewayCallable => callables[name].access === 'gateway';

export const CALLABLE_NAMES = Object.keys(callables).filter(isCallableName);

/** Reads a function's JSON result, turning its times back into dates. */
export const parseResult = <Name extends CallableName>(name: Name, result: unknown): CallableOutput<Name> =>
  v.parse(callables[name].output, result);
