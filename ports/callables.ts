import * as v from 'valibot';
import { addressCallables } from './address-callables.ts';
import type { CallableAccess, CallablePurpose } from './callable-access.ts';
import { Done, forUser, Id, Nothing, payload } from './callable-rows.ts';
import { AppVersion, deviceCallables, DeviceToken } from './device-callables.ts';
import { AppError } from './errors.ts';
import { Invoice } from './invoice.ts';
import { Activity, Count, LocalActivity, PricingId, Task } from './records/account.ts';
import {
  CreditSummary,
  Entitlements,
  Offers,
  SubscriptionListing,
  UserSubscription,
} from './records/user-subscription.ts';
import { Timestamp } from './timestamp.ts';
import { withdrawalCallables } from './withdrawal-callables.ts';

export const CALLABLE_REGION = 'us-central1';
export const CALLABLE_TIMEOUT_MS = 70_000;
export const MAX_REQUEST_BYTES = 64_000;

/** The request header in which the AI gateway sends its secret. */
export const GATEWAY_SECRET_HEADER = 'x-gateway-secret';

const RequestId = v.pipe(
  v.string('Expected 1 to 128 characters.'),
  v.regex(/^[^\p{Surrogate}]{1,128}$/u, 'Expected 1 to 128 characters.'),
);

/** Such as `America/Los_Angeles`. A name that is no time zone is ignored, so that it never stops a writer's work. */
const TimeZone = v.nullish(v.pipe(v.string(), v.maxLength(100)));

const Link = v.object({ url: v.string() });

const Card = v.object({ brand: v.string(), last4: v.string(), expiryMonth: Count, expiryYear: Count });

export const SubscriptionOverview = v.object({
  subscriptions: v.array(SubscriptionListing),
  userSubscription: UserSubscription,
  creditSummary: CreditSummary,
  entitlements: Entitlements,
  offers: Offers,
  /** How many packs have ever been paid for. The return from a pack's checkout waits for this to grow. */
  packsBought: Count,
  activity: Activity,
  /** Absent while the writer's time zone is unknown. */
  localActivity: v.optional(LocalActivity),
  /** The start of the period that `creditSummary.nextResetDate` ends. */
  usagePeriodStart: Timestamp,
  /** The billing clock's time. Pages count days from it, not from the device's clock. */
  asOf: Timestamp,
});
export type SubscriptionOverview = v.InferOutput<typeof SubscriptionOverview>;

export const SwitchQuote = v.object({
  /** Charged on confirming: the year less the unused part of the month, with any tax, or nothing. */
  amountDueCents: Count,
  /** Whether tax has been added to `amountDueCents`, and will be to the renewals. */
  taxAdded: v.boolean(),
  /** The subscription has the discount of a code that is not for the other plan, and loses it. */
  endsDiscount: v.boolean(),
  currency: v.string(),
  startsAt: Timestamp,
  /** The renewal terms that confirming agrees to. */
  consentWording: v.string(),
  /** Pass these two to `switchPlan`, and the amount and the wording as `shown`: it then charges that or refuses. */
  subscriptionId: v.string(),
  quotedAt: Timestamp,
});
export type SwitchQuote = v.InferOutput<typeof SwitchQuote>;

/** What a page adds when it opens a checkout. */
const saleEntries = {
  /** As the buyer gave it. One that cannot be used does not stop the sale. */
  promoCode: v.nullish(v.string()),
  /** The list price on the buyer's screen, and a pack's size. If it is not the server's, the sale is `aborted`. */
  shownPrice: v.nullish(payload({ amountCents: Count, taxAdded: v.boolean(), credits: v.nullish(Count) })),
};

const Discount = v.object({
  code: v.string(),
  /** What each discounted payment charges, before any tax that is added. */
  amountCents: Count,
  /** How many payments are discounted, or `null` if all are. */
  payments: v.nullable(Count),
  /** When the list price takes over, for a subscription that starts now. */
  endsAt: v.nullable(Timestamp),
});
export type Discount = v.InferOutput<typeof Discount>;

/** What came of `promoCode`: a discount, or the reason why there is none. */
const CodeOutcome = v.object({ discount: v.nullable(Discount), codeRefusal: v.nullable(v.string()) });
export type CodeOutcome = v.InferOutput<typeof CodeOutcome>;

const SIGN_IN_TO_DELETE = 'Please sign in again to delete your account.';
const SIGN_IN_TO_DISCONNECT = 'Please sign in again to disconnect a sign-in method.';

const table = {
  /** Signs in a device that has not said what it is. */
  createCustomToken: forUser(
    'sessions',
    payload({ uid: Id }),
    v.object({ success: v.boolean(), ...DeviceToken.entries }),
    {
      appCheck: false,
      requires: [{ rule: 'own-uid', refusal: 'You can only create a token for yourself.' }],
    },
  ),
  /** Opens the account, and starts the trial of a verified address, on first use. Never calls the provider. */
  getUserSubscriptions: forUser(
    'billing',
    v.nullish(payload({ appVersion: v.nullish(AppVersion), timeZone: TimeZone, userChanged: v.nullish(v.boolean()) })),
    // `appVersion` and `minimumVersion` are for a device. `userChanged`: the name or a sign-in method may be new.
    v.object({
      ...SubscriptionOverview.entries,
      uid: v.string(),
      email: v.nullable(v.string()),
      minimumVersion: v.nullish(v.string()),
    }),
    { appCheck: false, allowsDevices: true },
  ),
  /** Fetches the provider's present state. For the return from a checkout or the portal. */
  syncUserBilling: forUser('billing', Nothing, SubscriptionOverview),
  createProPurchaseSession: forUser(
    'billing',
    payload({ pricingId: PricingId, ...saleEntries }),
    v.object({ clientSecret: v.nullish(v.string(), ''), ...CodeOutcome.entries }),
  ),
  createCreditPackCheckoutSession: forUser(
    'billing',
    v.nullish(payload(saleEntries)),
    v.object({ ...Link.entries, ...CodeOutcome.entries }),
  ),
  createStripePortalSession: forUser('billing', payload({ returnUrl: v.pipe(v.string(), v.maxLength(2000)) }), Link),
  /** A blocked reCAPTCHA must never keep anyone paying. */
  cancelUserSubscription: forUser('billing', payload({ subscriptionId: Id }), Done, { appCheck: false }),
  reactivateUserSubscription: forUser('billing', payload({ subscriptionId: Id }), Done),
  /** Asking for `pro-annual` while a switch to monthly is scheduled calls that switch off. */
  previewPlanSwitch: forUser('billing', payload({ pricingId: PricingId }), SwitchQuote),
  /** With a `confirmUrl`, `success` is false: the switch happens once the payment is confirmed there (3D Secure). */
  switchPlan: forUser(
    'billing',
    payload({
      pricingId: PricingId,
      subscriptionId: Id,
      quotedAt: Timestamp,
      shown: v.nullish(payload({ amountDueCents: Count, consentWording: v.string() })),
    }),
    v.object({ ...Done.entries, confirmUrl: v.optional(v.string()) }),
  ),
  getUserInvoices: forUser(
    'billing',
    v.nullish(payload({ limit: v.nullish(v.pipe(v.number(), v.integer(), v.minValue(1), v.maxValue(100))) })),
    v.object({ invoices: v.array(Invoice), card: v.nullable(Card), otherMethod: v.optional(v.string()) }),
  ),
  getReceiptForSessionId: forUser(
    'billing',
    payload({ stripeSessionId: Id }),
    v.object({ receiptUrl: v.nullable(v.string()), error: v.nullable(v.string()) }),
  ),
  spendCredit: forUser(
    'credits',
    payload({ requestId: RequestId, task: v.nullish(Task), timeZone: TimeZone }),
    v.object({ uid: v.string(), replayed: v.boolean(), creditSummary: CreditSummary, entitlements: Entitlements }),
    { appCheck: false, allowsDevices: true },
  ),
  releaseCredit: {
    purpose: 'credits' as const,
    access: 'gateway' as const,
    requires: [],
    appCheck: false,
    input: payload({ uid: Id, requestId: RequestId }),
    output: v.object({ creditSummary: CreditSummary }),
  },
  signOutEverywhere: forUser('sessions', Nothing, Done),
  /** Without a cursor: everything but the credit history, and its first page. With one: the next page alone. */
  exportUserData: forUser(
    'account',
    v.nullish(payload({ cursor: v.nullish(v.pipe(v.string(), v.maxLength(1400))) })),
    v.object({
      records: v.nullable(v.record(v.string(), v.unknown())),
      creditHistory: v.array(v.record(v.string(), v.unknown())),
      cursor: v.nullable(v.string()),
    }),
  ),
  deleteUserAccount: forUser('account', payload({ confirm: v.literal(true) }), Done, {
    requires: [{ rule: 'recent-sign-in', minutes: 5, refusal: SIGN_IN_TO_DELETE }],
  }),
  /** Refuses to take away the last way of signing in. A provider that is not connected is no failure. */
  disconnectProvider: forUser(
    'account',
    payload({ provider: v.picklist(['google.com', 'apple.com'], 'Unknown provider.') }),
    Done,
    {
      requires: [{ rule: 'recent-sign-in', minutes: 5, refusal: SIGN_IN_TO_DISCONNECT }],
    },
  ),
  ...addressCallables,
  ...deviceCallables,
  ...withdrawalCallables,
};

export type CallableName = keyof typeof table;

/** The functions of one purpose that a client can call. */
export type CallableFor<Purpose extends CallablePurpose> = {
  [Name in CallableName]: (typeof table)[Name] extends { purpose: Purpose; access: 'user' | 'anyone' } ? Name : never;
}[CallableName];

/** What a client sends. */
export type CallableRequest<Name extends CallableName> = v.InferInput<(typeof table)[Name]['input']>;

/** What a handler receives. */
export type CallableInput<Name extends CallableName> = v.InferOutput<(typeof table)[Name]['input']>;

export type CallableOutput<Name extends CallableName> = v.InferOutput<(typeof table)[Name]['output']>;

/** Every callable function: what it is for, who may call it, what it takes and what it returns. */
export const callables: {
  [Name in CallableName]: CallableAccess & {
    purpose: CallablePurpose;
    input: v.GenericSchema<CallableRequest<Name>, CallableInput<Name>>;
    output: v.GenericSchema<unknown, CallableOutput<Name>>;
  };
} = table;

export const isCallableName = (name: string): name is CallableName => Object.hasOwn(callables, name);

export type GatewayCallable = {
  [Name in CallableName]: (typeof table)[Name]['access'] extends 'gateway' ? Name : never;
}[CallableName];

export const isGatewayCallable = (name: CallableName): name is GatewayCallable => callables[name].access === 'gateway';

export type OpenCallable = {
  [Name in CallableName]: (typeof table)[Name]['access'] extends 'anyone' ? Name : never;
}[CallableName];

export const isOpenCallable = (name: CallableName): name is OpenCallable => callables[name].access === 'anyone';

export const CALLABLE_NAMES = Object.keys(callables).filter(isCallableName);

/** Each is a Cloud Function of its own, at an address that programs know. A new project's quota has no room for more. */
const SERVED_ALONE: readonly CallableName[] = [
  'createCustomToken',
  'getUserSubscriptions',
  'syncUserBilling',
  'createProPurchaseSession',
  'createCreditPackCheckoutSession',
  'createStripePortalSession',
  'cancelUserSubscription',
  'reactivateUserSubscription',
  'previewPlanSwitch',
  'switchPlan',
  'getUserInvoices',
  'getReceiptForSessionId',
  'spendCredit',
  'releaseCredit',
  'signOutEverywhere',
  'exportUserData',
  'deleteUserAccount',
];

/** The Cloud Function that serves a row. A new row joins one that exists. */
export const servedBy = (name: CallableName): string =>
  SERVED_ALONE.includes(name) ? name : (callables[name].group ?? 'account');

/** Where a function is served, below the address of the backend's functions: `<name>` or `<group>/<name>`. */
export const callablePath = (name: CallableName): string =>
  servedBy(name) === name ? name : `${servedBy(name)}/${name}`;

export function callableAt(path: string): CallableName {
  const name = CALLABLE_NAMES.find((candidate) => callablePath(candidate) === path);
  if (!name) throw new AppError('not-found', 'There is no such function.');
  return name;
}

/** Reads a function's JSON result, turning its times back into dates. */
export const parseResult = <Name extends CallableName>(name: Name, result: unknown): CallableOutput<Name> =>
  v.parse(callables[name].output, result);
