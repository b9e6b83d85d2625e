import * as v from 'valibot';

// 1e11 seconds is the year 5138 and 1e11 milliseconds is 1973, so no date of ours is ambiguous.
const SMALLEST_MILLISECONDS = 1e11;

const fromNumber = (value: number) => new Date(Math.abs(value) < SMALLEST_MILLISECONDS ? value * 1000 : value);

function fromParts(seconds: unknown, nanoseconds: unknown): Date | null {
  if (typeof seconds !== 'number') return null;
  return new Date(seconds * 1000 + (typeof nanoseconds === 'number' ? Math.floor(nanoseconds / 1e6) : 0));
}

function fromAnyForm(value: unknown): Date | null {
  if (value instanceof Date) return value;
  if (typeof value === 'number') return fromNumber(value);
  if (typeof value === 'string') return /^-?\d+(\.\d+)?$/.test(value) ? fromNumber(Number(value)) : new Date(value);
  if (typeof value !== 'object' || value === null) return null;
  if ('seconds' in value) return fromParts(value.seconds, 'nanoseconds' in value && value.nanoseconds);
  if ('_seconds' in value) return fromParts(value._seconds, '_nanoseconds' in value && value._nanoseconds);
  return null;
}

/** Reads a date, `{seconds}`, `{_seconds}`, a string, or a number of seconds or milliseconds. */
export function toDate(value: unknown): Date | null {
  const date = fromAnyForm(value);
  return date && !Number.isNaN(date.getTime()) ? date : null;
}

/** Every record reads its times through this schema, so no adapter converts them. */
export const Timestamp = v.pipe(v.unknown(), v.transform(toDate), v.date('Expected a timestamp.'));
