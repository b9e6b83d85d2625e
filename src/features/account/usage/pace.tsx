import { formatDate } from '#core/domain/format.ts';
import { forecast } from '#core/domain/usage.ts';
import type { SubscriptionOverview } from '#ports/callables.ts';
import type { PlanProps } from '../live-plan.tsx';
import { Aside, Panel } from '../parts/panel.tsx';
import { counted } from '../wording.ts';
import { DailyChart } from './daily-chart.tsx';

function forecastInWords({ activity, creditSummary, userSubscription, asOf }: SubscriptionOverview): string | null {
  // While a renewal is unpaid no refill is coming, so the credits have to last until the grace ends.
  const nextResetDate = userSubscription.graceEndsAt ?? creditSummary.nextResetDate;
  const expected = forecast(activity, { ...creditSummary, nextResetDate }, asOf);
  if (!('pacePerDay' in expected)) return null;
  const pace = `At your present pace of ${counted(Math.round(expected.pacePerDay * 10) / 10, 'credit')} a day`;
  return expected.outcome === 'runs-out'
    ? `${pace}, you run out around ${formatDate(expected.at)}.`
    : `${pace}, your credits last until ${formatDate(nextResetDate)}.`;
}

export function Pace({ plan }: PlanProps) {
  const words = forecastInWords(plan);
  return (
    <Panel title="Credits per day" aside={<Aside>Days are in UTC</Aside>}>
      <DailyChart activity={plan.activity} now={plan.asOf} />
      {words && <p>{words}</p>}
    </Panel>
  );
}
