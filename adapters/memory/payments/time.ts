export const HOUR_SECONDS = 3600;
export const DAY_SECONDS = 24 * HOUR_SECONDS;

export const toSeconds = (date: Date): number => Math.floor(date.getTime() / 1000);

export const toDate = (seconds: number): Date => new Date(seconds * 1000);

export const dateOrNull = (seconds: number | null): Date | null => (seconds === null ? null : toDate(seconds));

/** The same day and time in a later month, or that month's last day. The provider keeps its own calendar. */
export function monthsAfter(anchor: number, months: number): number {
  const date = toDate(anchor);
  const day = date.getUTCDate();
  date.setUTCMonth(date.getUTCMonth() + months, day);
  if (date.getUTCDate() !== day) date.setUTCDate(0);
  return toSeconds(date);
}
