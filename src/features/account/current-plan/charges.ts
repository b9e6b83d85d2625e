import { describeBalance, formatDate, formatMoney } from '#core/domain/format.ts';
import { renewalTax, taxWords } from '#core/domain/tax.ts';
import type { SubscriptionOverview } from '#ports/callables.ts';
import type { UserSubscription } from '#ports/records/user-subscription.ts';
import type { NextCharge } from '#ports/server/provider-records.ts';

/** Follows a price that this subscriber would pay. */
export const ownTax = (subscription: UserSubscription): string => taxWords(renewalTax(subscription));

export const chargeInWords = (subscription: UserSubscription, { amountCents }: NextCharge): string =>
  formatMoney(amountCents, subscription.currency) + ownTax(subscription);

/** A scheduled switch can have kept an older price, so a lower charge after it does not show a discount. */
export const isDiscounted = ({ nextCharge, nextBillingCycle, amount }: UserSubscription): boolean =>
  !nextBillingCycle && nextCharge !== null && nextCharge.amountCents < amount;

/** Whether Pro is in a period that has started and is not paid for. */
export const isUncharged = ({ userSubscription: { status, paidThrough }, asOf }: SubscriptionOverview): boolean =>
  status === 'past_due' || (paidThrough !== null && paidThrough <= asOf);

/** What else bears on the coming charges, in sentences. */
export function chargeNotes(subscription: UserSubscription): string[] {
  const { billingNotes, nextCharge, discountEndsAt, amount, currency, planId } = subscription;
  const { endsAt, creditBalanceCents = 0 } = billingNotes;
  const listPrice = formatMoney(amount, currency) + ownTax(subscription);
  return [
    nextCharge &&
      discountEndsAt &&
      `Your discount ends on ${formatDate(discountEndsAt)}, and renewals from then on cost ${listPrice}.`,
    nextCharge && describeBalance(creditBalanceCents, currency),
    endsAt && planId === 'pro' && `Your subscription is set to end on ${formatDate(endsAt)}.`,
  ].filter((note) => typeof note === 'string');
}
