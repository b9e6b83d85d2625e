import type { SubscriptionOverview } from '#ports/callables.ts';
import type { Account, Subscription } from '#ports/records/account.ts';
import type { CreditSummary, SubscriptionListing, UserSubscription } from '#ports/records/user-subscription.ts';
import { earliest } from '../calendar.ts';
import { CURRENCY, planOf } from '../plans.ts';
import { discountEndOf } from '../promotions.ts';
import { renewalTax } from '../tax.ts';
import { freeCreditsOf, graceEnd, lastRefill, nextRefill, proUntil } from './allowance.ts';
import { localActivityOf } from './local-days.ts';
import { mayBuyPacks, offersOf } from './offers.ts';

const trialEnd = ({ allowance, trialEndsAt }: Account) => (allowance.tier === 'trial' ? trialEndsAt : null);

export function creditSummaryOf(account: Account): CreditSummary {
  const { allowance, bonusCredits, usageThisPeriod, subscription } = account;
  return {
    planCredits: allowance.credits,
    bonusCredits,
    totalAvailable: allowance.credits + bonusCredits,
    usageThisPeriod,
    nextResetDate: trialEnd(account) ?? earliest(nextRefill(allowance), subscription?.cancelAt ?? null),
  };
}

const statusOf = ({ paymentFailed }: Subscription) => (paymentFailed ? 'past_due' : 'active');

/** `null` if the refill's day has come and only its payment is missing. */
export function nextRefillOf(account: Account, now?: Date): Date | null {
  const { subscription } = account;
  const refillAt = creditSummaryOf(account).nextResetDate;
  if (!subscription || refillAt < subscription.paidThrough) return refillAt;
  return refillAt <= (now ?? subscription.periodStart) ? null : refillAt;
}

export function userSubscriptionOf(account: Account, now?: Date): UserSubscription {
  const { allowance, subscription } = account;
  const { planCredits, nextResetDate, ...balances } = creditSummaryOf(account);
  const trialEndsAt = trialEnd(account);
  const free: UserSubscription = {
    planId: 'free',
    planName: trialEndsAt ? 'Pro Trial' : 'Free',
    status: trialEndsAt ? 'trialing' : 'active',
    billingCycle: 'monthly',
    nextBillingCycle: null,
    amount: 0,
    currency: CURRENCY,
    currentPeriodStart: lastRefill(allowance),
    currentPeriodEnd: nextResetDate,
    cancelAtPeriodEnd: false,
    paidThrough: null,
    trialEndsAt,
    trialAvailable: account.trialEndsAt === null,
    freeCredits: freeCreditsOf(account),
    graceEndsAt: null,
    nextCharge: null,
    tax: null,
    discountEndsAt: null,
    billingPaused: false,
    renewalNeedsConfirmation: false,
    amountDueCents: null,
    nextRefillAt: nextRefillOf(account, now),
    onHold: account.onHold,
    billingNotes: account.billingNotes ?? {},
    stripeCustomerId: account.customerId,
    stripeSubscriptionId: null,
    credits: { planCredits: { current: planCredits, limit: allowance.limit, nextResetDate }, ...balances },
  };
  if (!subscription) return free;
  return {
    ...free,
    planId: 'pro',
    planName: planOf(subscription.cycle).name,
    status: statusOf(subscription),
    billingCycle: subscription.cycle,
    nextBillingCycle: subscription.nextCycle,
    amount: subscription.amountCents,
    currency: subscription.currency,
    currentPeriodStart: subscription.periodStart,
    currentPeriodEnd: earliest(subscription.periodEnd, subscription.cancelAt),
    cancelAtPeriodEnd: subscription.cancelAt !== null,
    paidThrough: subscription.paidThrough,
    graceEndsAt: subscription.paymentFailed ? graceEnd(subscription.paidThrough) : null,
    nextCharge: subscription.nextCharge,
    tax: renewalTax(subscription),
    discountEndsAt: discountEndOf(subscription),
    billingPaused: subscription.paused,
    renewalNeedsConfirmation: subscription.openRenewal?.needsConfirmation ?? false,
    amountDueCents: subscription.openRenewal?.amountCents ?? null,
    stripeSubscriptionId: subscription.id,
  };
}

const listingOf = (subscription: Subscription): SubscriptionListing => ({
  id: subscription.id,
  status: statusOf(subscription),
  plan: {
    amount: subscription.amountCents,
    currency: subscription.currency,
    interval: planOf(subscription.cycle).interval,
  },
  current_period_end: Math.floor(subscription.periodEnd.getTime() / 1000),
  cancel_at_period_end: subscription.cancelAt !== null,
});

export const entitlementsOf = (account: Account): SubscriptionOverview['entitlements'] => ({
  allModels: account.allowance.tier !== 'free',
  addOnCredits: mayBuyPacks(account),
  prioritySupport: account.subscription?.cycle === 'annual',
  unlimitedProjects: account.subscription !== null,
  validUntil: account.subscription ? proUntil(account.subscription) : trialEnd(account),
});

export const overviewOf = (account: Account, now: Date, supportEmail: string): SubscriptionOverview => ({
  subscriptions: account.subscription ? [listingOf(account.subscription)] : [],
  userSubscription: userSubscriptionOf(account, now),
  creditSummary: creditSummaryOf(account),
  entitlements: entitlementsOf(account),
  offers: offersOf(account, now, supportEmail),
  packsBought: account.packsBought,
  activity: account.activity,
  localActivity: localActivityOf(account, now),
  usagePeriodStart: lastRefill(account.allowance),
  asOf: now,
});
