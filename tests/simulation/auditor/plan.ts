import { lastsUntil } from './standing.ts';
import { CREDITS, monthAt, monthStart, TRIAL } from './terms.ts';

// What a writer's plan and plan credits ought to be. `era` counts the fresh starts between Free, trial and Pro.

export const freeMonthIn = ({ tier, withheld, paused, anchor, month, limit, credits }) =>
  tier !== 'free' ? paused : withheld ? null : { anchor, month, limit, credits };

export const endOfMonth = ({ anchor, month }) => monthStart(anchor, month + 1);

export const begin = (plan, tier, anchor, subscription = null) => ({
  tier,
  era: (plan?.era ?? 0) + 1,
  /** The era with which this run began, which a restarted cycle continues. */
  run: (plan?.era ?? 0) + 1,
  anchor,
  month: 0,
  limit: CREDITS[tier],
  credits: CREDITS[tier],
  subscription,
  lapsed: tier !== 'pro' && plan?.tier === 'pro' ? plan : null,
  /** Pro has ended, and the writer has yet to get the mail that says why. */
  untold: tier !== 'pro' && plan?.tier === 'pro',
  /** The subscription that is on hold, as the last sync saw it. */
  held: tier === 'pro' ? null : (plan?.held ?? null),
  /** The account is given its inbox's Free credits. A Free month that begins without that is withheld. */
  entitled: plan?.entitled ?? false,
  withheld: !plan?.entitled,
  /** The Free month that goes on if Pro ends before it would have. */
  paused: tier === 'free' || !plan ? null : freeMonthIn(plan),
});

const fallToFree = (plan, at) => ({
  ...begin(plan, 'free', at),
  ...(plan.paused && at < endOfMonth(plan.paused) && plan.paused),
});

export const spendable = ({ tier, withheld, credits }) => (tier === 'free' && withheld ? 0 : credits);

function refill(plan, time) {
  const month = monthAt(plan.anchor, time, plan.month);
  const limit = CREDITS[plan.tier];
  return month === plan.month ? plan : { ...plan, month, limit, credits: limit, withheld: !plan.entitled };
}

/** It gives the same answer however the time is cut up, so a ledger that agrees with it does too. */
export function planAt(plan, time) {
  if (plan.tier === 'free') return refill(plan, time);
  if (plan.tier === 'trial') {
    return time < plan.anchor + TRIAL ? plan : planAt(fallToFree(plan, plan.anchor + TRIAL), time);
  }
  const { paidUntil, cancelAt } = plan.subscription;
  const end = lastsUntil(plan.subscription);
  const pro = refill(plan, Math.min(time, paidUntil - 1, (cancelAt ?? Infinity) - 1));
  return time < end ? pro : planAt(fallToFree(pro, end), time);
}

/** A month that is newly paid for between two refills brings its credits at once, and refills count from it. */
function paidBy(plan, subscription, time) {
  const isBetweenRefills = (anchor, start) => start > monthStart(anchor, monthAt(anchor, start));
  const anchor = subscription.restarts.reduce(
    (last, start) => (isBetweenRefills(last, start) ? start : last),
    plan.anchor,
  );
  return planAt(
    anchor > plan.anchor ? { ...begin(plan, 'pro', anchor, subscription), run: plan.run } : { ...plan, subscription },
    time,
  );
}

/** The plan once the server has seen which subscription counts, if any. Also names what happened. */
export function follow(plan, subscription, doubledIds, time) {
  const present = plan.subscription?.id;
  if (!subscription) return present ? ['ended', fallToFree(plan, time)] : ['none', plan];
  if (present === subscription.id) return ['continued', paidBy(plan, subscription, time)];
  if (doubledIds.includes(present)) return ['replaced', paidBy(plan, subscription, time)];
  if (plan.lapsed?.subscription.id === subscription.id) {
    const resumed = { ...plan.lapsed, era: plan.era + 1, entitled: plan.entitled, paused: freeMonthIn(plan) };
    return ['resumed', paidBy(resumed, subscription, time)];
  }
  return ['started', paidBy(begin(plan, 'pro', subscription.startedAt), subscription, time)];
}

export const allowanceName = ({ era, month }) => `${era}/${month}`;

export const nextReset = ({ tier, anchor, month, subscription }) =>
  tier === 'trial' ? anchor + TRIAL : Math.min(monthStart(anchor, month + 1), subscription?.cancelAt ?? Infinity);

/** What the writer should be shown, and `shown` for what they are. */
export const expectedView = (plan, bonus) => ({
  planId: plan.tier === 'pro' ? 'pro' : 'free',
  status: plan.tier === 'trial' ? 'trialing' : plan.subscription?.failed ? 'past_due' : 'active',
  subscriptionId: plan.subscription?.id ?? null,
  cycle: plan.subscription?.cycle ?? 'monthly',
  nextCycle: plan.subscription?.nextCycle ?? null,
  cancelling: Boolean(plan.subscription?.cancelAt),
  limit: plan.limit,
  plan: spendable(plan),
  bonus,
  total: spendable(plan) + bonus,
  nextReset: nextReset(plan),
  heldId: plan.held?.id ?? null,
  needsConfirmation: plan.subscription?.needsConfirmation ?? false,
});

export const shown = (document, { credits } = document) => ({
  planId: document.planId,
  status: document.status,
  subscriptionId: document.stripeSubscriptionId,
  cycle: document.billingCycle,
  nextCycle: document.nextBillingCycle,
  cancelling: document.cancelAtPeriodEnd,
  limit: credits.planCredits.limit,
  plan: credits.planCredits.current,
  bonus: credits.bonusCredits,
  total: credits.totalAvailable,
  nextReset: new Date(credits.planCredits.nextResetDate).getTime(),
  heldId: document.onHold?.subscriptionId ?? null,
  needsConfirmation: document.renewalNeedsConfirmation,
});

export const moved = ({ planDelta, bonusDelta }) => [planDelta + 0, bonusDelta + 0];

export function apply(writer, [plan, bonus]) {
  writer.plan = { ...writer.plan, credits: writer.plan.credits + plan };
  writer.bonus += bonus;
}
