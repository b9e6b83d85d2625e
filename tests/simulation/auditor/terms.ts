// The published terms and a calendar, written again so that a mistake in the product's cannot hide here.

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/** What every history starts with. */
export const FIRST_TERMS = {
  credits: { free: 15, trial: 100, pro: 250, pack: 100 },
  cents: { monthly: 1000, annual: 10_000, pack: 499 },
};
/** The allowances of the present deploy. */
export const CREDITS = { ...FIRST_TERMS.credits };
/** The promotion codes that every history starts with. */
export const CODES = {
  HALF: { percentOff: 50, duration: 'forever', validFor: ['monthly', 'annual', 'packs'], maxUses: null },
  GIFT: { percentOff: 100, duration: 'once', validFor: ['monthly', 'annual', 'packs'], maxUses: null },
  SPRING: { percentOff: 100, duration: { months: 2 }, validFor: ['monthly'], maxUses: null },
  FIRST: { percentOff: 33, duration: 'once', validFor: ['annual', 'packs'], maxUses: 1 },
};
export const TRIAL = 14 * DAY;
export const WITHDRAWAL = 14 * DAY;
export const GRACE = 7 * DAY;
export const TRIAL_NOTICE = 3 * DAY;
export const ANNUAL_NOTICE = 30 * DAY;
export const DISCOUNT_NOTICE = 7 * DAY;
export const DAILY_NOTICES = { unverified: 5, verified: 20 };

export const discounted = (cents, percentOff = 0) => cents - Math.round((cents * percentOff) / 100);

const isLeap = (year) => year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0);

export const daysIn = (year, month) => [31, isLeap(year) ? 29 : 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31][month];

/** When month `n` starts, counted from the anchor. All times here are milliseconds since 1970. */
export function monthStart(anchor, n) {
  const date = new Date(anchor);
  const months = date.getUTCFullYear() * 12 + date.getUTCMonth() + n;
  const [year, month] = [Math.floor(months / 12), months % 12];
  return Date.UTC(year, month, Math.min(date.getUTCDate(), daysIn(year, month))) + (anchor % DAY);
}

/** The last month that has started by `time`, and no earlier than `from`. */
export function monthAt(anchor, time, from = 0) {
  let month = from;
  while (monthStart(anchor, month + 1) <= time) month++;
  return month;
}
