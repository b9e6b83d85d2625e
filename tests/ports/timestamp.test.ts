import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { toDate } from '#ports/timestamp.ts';

describe('reading a timestamp', () => {
  it('gives the same instant from every form', () => {
    fc.assert(
      fc.property(fc.integer({ min: 946_684_800, max: 4_102_444_800 }), fc.nat(999), (seconds, ms) => {
        const whole = new Date(seconds * 1000);
        const exact = new Date(seconds * 1000 + ms);
        for (const form of [seconds, String(seconds), { seconds }, { _seconds: seconds }]) {
          expect(toDate(form)).toEqual(whole);
        }
        const parts = [
          { seconds, nanoseconds: ms * 1e6 },
          { _seconds: seconds, _nanoseconds: ms * 1e6 },
        ];
        for (const form of [exact, exact.getTime(), exact.toISOString(), ...parts]) expect(toDate(form)).toEqual(exact);
      }),
    );
  });

  it.each([null, undefined, '', 'soon', Number.NaN, Infinity, {}, { seconds: '1' }, [], true, new Date(Number.NaN)])(
    'gives nothing for %j',
    (value) => expect(toDate(value)).toBeNull(),
  );

  it('never throws or gives an invalid date', () => {
    fc.assert(fc.property(fc.anything(), (value) => void expect(toDate(value)?.getTime()).not.toBeNaN()));
  });
});
