import type { Account, Subscription } from '#ports/records/account.ts';
import { nextListCents } from '../promotions.ts';
import { amend, type Decision } from './decision.ts';

const keptCents = ({ lastRate }: Account, { id, cycle }: Subscription): number | null =>
  lastRate?.subscriptionId === id && lastRate.cycle === cycle ? lastRate.cents : null;

function centsByNextCharge(subscription: Subscription): number {
  const { amountCents, nextCharge, nextCycle } = subscription;
  if (!nextCharge || !nextCycle) return nextCharge?.amountCents ?? amountCents;
  // That charge is for the other cycle, so only its discount says anything about this one.
  return Math.round(amountCents * Math.min(1, nextCharge.amountCents / nextListCents(subscription)));
}

/** What one period of the present cycle costs, after the discounts that go on and before any tax that is added. */
function periodCents(account: Account, subscription: Subscription): number {
  const isNextTheSame = subscription.nextCharge && !subscription.nextCycle;
  return (isNextTheSame ? null : keptCents(account, subscription)) ?? centsByNextCharge(subscription);
}

/**
 * Canceling takes away the next charge, which alone shows a discount. That of a scheduled switch shows it only beside
 * today's price, which a deploy can change.
 */
export function keepLastRate(decision: Decision, before: Subscription, after: Subscription): Decision {
  const keep = ({ id, cycle }: Subscription, cents: number) =>
    amend(decision, { lastRate: { subscriptionId: id, cycle, cents } });
  if (!after.nextCharge) return before.nextCharge ? keep(before, periodCents(decision.account, before)) : decision;
  const isKept =
    keptCents(decision.account, after) !== null &&
    before.nextCycle === after.nextCycle &&
    before.nextCharge?.amountCents === after.nextCharge.amountCents;
  return after.nextCycle && !isKept ? keep(after, centsByNextCharge(after)) : decision;
}

/** Tax is not revenue, even where it is a part of the price. */
export function yearlyCents(account: Account, subscription: Subscription): number {
  const { cycle, includedTaxShare = 0 } = subscription;
  return Math.round(periodCents(account, subscription) * (1 - includedTaxShare)) * (cycle === 'monthly' ? 12 : 1);
}

/** A year counts as twelve equal months. */
export const perMonth = (centsPerYear: number): number => Math.round(centsPerYear / 12);
