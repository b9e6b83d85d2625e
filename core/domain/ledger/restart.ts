import type { PaidPeriod } from '#ports/server/provider-records.ts';
import { addDays, addMonths, monthsSince } from '../calendar.ts';

/** A month that starts on 28 February can run to 31 March. */
const MONTH_END_DAYS = 3;

function isWholeCycle({ start, end, cycle }: PaidPeriod): boolean {
  const due = addMonths(start, cycle === 'annual' ? 12 : 1);
  return end >= due && end <= addDays(due, MONTH_END_DAYS);
}

/** A whole month or year that is neither a renewal of the one before it nor a change of billing cycle. */
const restarts = (period: PaidPeriod, previous: PaidPeriod | undefined): boolean =>
  previous?.cycle === period.cycle &&
  isWholeCycle(period) &&
  !(isWholeCycle(previous) && previous.end.getTime() === period.start.getTime());

const isOffSchedule = (date: Date, anchor: Date): boolean => date > addMonths(anchor, monthsSince(anchor, date));

/** The day from which refills count. It moves when the operator restarts the cycle, once that has been paid for. */
export function refillAnchor(anchor: Date, paidPeriods: PaidPeriod[]): Date {
  // A proration pays for the rest of a period that is listed already.
  const periods = paidPeriods.filter(({ end }, index) => end.getTime() !== paidPeriods[index - 1]?.end.getTime());
  return periods
    .filter((period, index) => restarts(period, periods[index - 1]))
    .reduce((latest, { start }) => (isOffSchedule(start, latest) ? start : latest), anchor);
}
