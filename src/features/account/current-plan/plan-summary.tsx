import type { ReactNode } from 'react';
import { formatDate, formatMoney } from '#core/domain/format.ts';
import { CURRENCY, planOf, TIER_CREDITS } from '#core/domain/plans.ts';
import { daysUntil } from '#core/domain/usage.ts';
import type { UserSubscription } from '#ports/records/user-subscription.ts';
import type { PlanProps } from '../live-plan.tsx';
import { Figures } from '../parts/figures.tsx';
import { Panel } from '../parts/panel.tsx';
import { Tag } from '../parts/tag.tsx';
import { counted, formatCount } from '../wording.ts';

function Status({ subscription: { status, cancelAtPeriodEnd } }: { subscription: UserSubscription }) {
  if (status === 'past_due') return <Tag color="pink">Payment failed</Tag>;
  if (status === 'trialing') return <Tag color="blue">Trial</Tag>;
  return cancelAtPeriodEnd ? <Tag color="yellow">Pending cancellation</Tag> : <Tag color="green">Active</Tag>;
}

function whatHappensNext(subscription: UserSubscription, now: Date): string {
  const { planId, trialEndsAt, graceEndsAt, cancelAtPeriodEnd, nextBillingCycle, amount, currency } = subscription;
  const periodEnd = formatDate(subscription.currentPeriodEnd);
  if (trialEndsAt) {
    return `Your trial has ${counted(daysUntil(trialEndsAt, now), 'day')} left and ends on ${formatDate(trialEndsAt)}. You then move to Free, with ${TIER_CREDITS.free} credits a month. Nothing is charged.`;
  }
  if (planId === 'free') return `Your credits refill on ${periodEnd}.`;
  if (graceEndsAt) return `Unless the renewal is paid, you move to Free on ${formatDate(graceEndsAt)}.`;
  if (cancelAtPeriodEnd) {
    return `Your subscription is cancelled and ends on ${periodEnd}. You keep Pro until then, and it will not renew.`;
  }
  if (nextBillingCycle) {
    const { amountCents, interval } = planOf(nextBillingCycle);
    return `Your subscription renews automatically on ${periodEnd}, at ${formatMoney(amountCents, CURRENCY)} a ${interval} from then on.`;
  }
  return `Your subscription renews automatically on ${periodEnd} for ${formatMoney(amount, currency)}.`;
}

export function PlanSummary({ plan, children }: PlanProps & { children?: ReactNode }) {
  const { userSubscription: subscription, entitlements, asOf } = plan;
  const onTrial = subscription.status === 'trialing';
  const figures = [
    {
      label: 'Price',
      value: formatMoney(subscription.amount, subscription.currency),
      note: onTrial ? 'no card needed' : `per ${planOf(subscription.billingCycle).interval}`,
    },
    {
      label: 'Credits',
      value: formatCount(subscription.credits.planCredits.limit),
      note: onTrial ? 'for the trial' : 'per month',
    },
  ];
  const extras = [
    entitlements.allModels && 'all models',
    entitlements.addOnCredits && 'add-on credits',
    entitlements.prioritySupport && 'priority support',
  ].filter((extra) => extra !== false);

  return (
    <Panel title={subscription.planName} aside={<Status subscription={subscription} />}>
      <Figures size="large" figures={figures} />
      {extras.length > 0 && <p>Includes {new Intl.ListFormat('en-US').format(extras)}.</p>}
      <p aria-live="polite">{whatHappensNext(subscription, asOf)}</p>
      {children}
    </Panel>
  );
}
