import { userSubscriptions } from '#ports/collections.ts';
import type { Subscription } from '#ports/records/account.ts';
import type { ServerPorts } from '#ports/server/server-ports.ts';
import { asOf } from '../../domain/ledger/decide.ts';
import { CURRENCY, planOf } from '../../domain/plans.ts';
import { pagesOf } from '../pages.ts';

/** What one period of the present cycle brings in, after the discounts that go on and before tax. */
function recurringCents({ amountCents, nextCharge, nextCycle }: Subscription): number {
  if (!nextCharge) return amountCents;
  if (!nextCycle) return nextCharge.amountCents;
  // That charge is for the other cycle, so only its discount says anything about this one.
  return amountCents * Math.min(1, nextCharge.amountCents / planOf(nextCycle).amountCents);
}

/** A subscriber counts, revenue included, for as long as they have Pro. A year counts as twelve equal months. */
export const businessStats =
  ({ store, identity, clock }: Pick<ServerPorts, 'store' | 'identity' | 'clock'>) =>
  async () => {
    const now = clock.billingNow();
    const subscribers = { total: 0, monthly: 0, annual: 0, cancelling: 0, pastDue: 0 };
    let trials = 0;
    let yearlyCents = 0;
    for await (const page of pagesOf(store, userSubscriptions)) {
      for (const { data } of page) {
        const { allowance, subscription } = asOf(data.account, now);
        if (allowance.tier === 'trial') trials++;
        if (!subscription) continue;
        subscribers.total++;
        subscribers[subscription.cycle]++;
        if (subscription.cancelAt) subscribers.cancelling++;
        if (subscription.paymentFailed) subscribers.pastDue++;
        yearlyCents += recurringCents(subscription) * (subscription.cycle === 'monthly' ? 12 : 1);
      }
    }
    const monthlyRecurringCents = Math.round(yearlyCents / 12);
    return { users: await identity.count(), trials, subscribers, monthlyRecurringCents, currency: CURRENCY };
  };
