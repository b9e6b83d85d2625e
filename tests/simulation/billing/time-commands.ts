import { nextReset, planAt } from '../auditor/plan.ts';
import { ANNUAL_NOTICE, DAY, daysIn, GRACE, HOUR, MINUTE, monthStart, SECOND, TRIAL_NOTICE } from '../auditor/terms.ts';
import { oneOf } from '../history.ts';

/** The last lets a call start before a boundary and end after it. */
const AROUND = [-1, 0, 1, -SECOND];

/** The moments at which something is due to change for a writer. */
function boundaries(stage, writer) {
  const plan = writer.plan && planAt(writer.plan, stage.now());
  const ours = plan ? [nextReset(plan), ...(plan.tier === 'trial' ? [nextReset(plan) - TRIAL_NOTICE] : [])] : [];
  const theirs = stage.auditor
    .customersOf(writer)
    .flatMap(({ subscriptions }) => subscriptions)
    .filter(({ running }) => running)
    .flatMap(({ paidUntil, periodEnd, startedAt, cycle }) => [
      ...[0, HOUR, HOUR + 3 * DAY, GRACE].map((wait) => paidUntil + wait),
      cycle === 'annual' ? periodEnd - ANNUAL_NOTICE : monthStart(startedAt, 12),
    ]);
  return [...ours, ...theirs].filter((moment) => moment > stage.now()).toSorted((a, b) => a - b);
}

function monthEnd(time, pick) {
  const date = new Date(time + DAY);
  const [year, month] = [date.getUTCFullYear(), date.getUTCMonth()];
  return Date.UTC(year, month, daysIn(year, month)) + oneOf([0, DAY - 1, pick % DAY], pick);
}

const leapDay = (time) => [2028, 2032, 2036, 2040].map((year) => Date.UTC(year, 1, 29, 12)).find((day) => day > time);

const moveTo = (weight, target, essential = false) => ({
  weight,
  essential,
  plan(stage, { person }, pick) {
    const toMs = target(stage.now(), pick, () => boundaries(stage, person.writer));
    return toMs > stage.now() && (() => stage.network.moveClock(toMs));
  },
});

export const timeCommands = {
  'a moment passes': moveTo(6, (now, pick) => now + oneOf([1, 1, 2, SECOND, SECOND, 30 * SECOND], pick), true),
  'hours or days pass': moveTo(3, (now, pick) => now + oneOf([31 * MINUTE, HOUR, 22 * HOUR, DAY, 4 * DAY], pick)),
  'reach a boundary': moveTo(
    10,
    (_, pick, upcoming) => oneOf(upcoming().slice(0, 1 + (pick % 6)), pick >> 8) + oneOf(AROUND, pick >> 4),
    true,
  ),
  'reach a month’s end': moveTo(1, monthEnd),
  'reach a leap day': moveTo(1, (now) => (leapDay(now) < now + 400 * DAY ? leapDay(now) : now)),
  'months pass': moveTo(1, (now, pick) => now + (30 + (pick % 400)) * DAY),
};
