import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { addMonths, addMs, DAY_MS, monthsSince } from '#core/domain/calendar.ts';

const anchors = fc.date({ min: new Date('2020-01-01'), max: new Date('2110-01-01'), noInvalidDate: true });
const months = fc.integer({ min: 1, max: 240 });

describe('the calendar', () => {
  it.each([
    ['2027-01-31', 1, '2027-02-28'],
    ['2027-01-31', 2, '2027-03-31'],
    ['2028-01-30', 1, '2028-02-29'],
    ['2028-02-29', 12, '2029-02-28'],
    ['2028-02-29', 48, '2032-02-29'],
    ['2099-12-31', 2, '2100-02-28'],
  ])('counts from %s by %i months to %s', (anchor, count, expected) => {
    expect(addMonths(new Date(anchor), count)).toEqual(new Date(expected));
  });

  it('keeps the time of day, and makes every month 28 to 31 days long', () => {
    fc.assert(
      fc.property(anchors, months, (anchor, count) => {
        const days = (addMonths(anchor, count).getTime() - addMonths(anchor, count - 1).getTime()) / DAY_MS;
        expect([28, 29, 30, 31]).toContain(days);
      }),
    );
  });

  it('starts a month on its exact millisecond', () => {
    fc.assert(
      fc.property(anchors, months, (anchor, count) => {
        const boundary = addMonths(anchor, count);
        expect([monthsSince(anchor, addMs(boundary, -1)), monthsSince(anchor, boundary)]).toEqual([count - 1, count]);
      }),
    );
  });
});
