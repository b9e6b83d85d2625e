import type { Activity } from '#ports/records/account.ts';
import { dayNumber } from '../calendar.ts';

const DAYS_KEPT = 53 * 7;

export type TaskBucket = keyof Activity['byTask'];

export const NO_ACTIVITY: Activity = {
  total: 0,
  byTask: { brainstorm: 0, character: 0, dialogue: 0, other: 0 },
  lastDay: 0,
  daily: [],
};

function reachDay(activity: Activity, day: number): Activity {
  if (activity.daily.length === 0) return { ...activity, lastDay: day, daily: [0] };
  if (day <= activity.lastDay) return activity;
  const quietDays = Array.from({ length: Math.min(day - activity.lastDay, DAYS_KEPT) }, () => 0);
  return { ...activity, lastDay: day, daily: [...activity.daily, ...quietDays].slice(-DAYS_KEPT) };
}

/** Counts a request made at `at`, or with -1 takes it back. */
export function countRequest(activity: Activity, task: TaskBucket, at: Date, change: 1 | -1): Activity {
  const day = dayNumber(at);
  const { total, byTask, lastDay, daily } = reachDay(activity, day);
  const dayIndex = daily.length - 1 - (lastDay - day);
  return {
    total: total + change,
    byTask: { ...byTask, [task]: byTask[task] + change },
    lastDay,
    daily: daily.map((count, index) => (index === dayIndex ? count + change : count)),
  };
}
