import * as v from 'valibot';
import type { ShelvesPort } from '#ports/server/shelf.ts';
import type { ClockPort } from '#ports/server/system.ts';

export interface MovableClock extends ClockPort {
  advanceBilling(ms: number): void;
}

/** Billing time runs ahead of real time by a stored offset. Sign-ins keep real time, so moving it signs nobody out. */
export function movableClock(shelves: ShelvesPort, real: Pick<ClockPort, 'now'>): MovableClock {
  const shelf = shelves.open('clock', v.number());
  const aheadMs = () => shelf.get('aheadMs') ?? 0;
  return {
    now: () => real.now(),
    billingNow: () => new Date(real.now().getTime() + aheadMs()),
    advanceBilling: (ms) => shelf.set('aheadMs', aheadMs() + ms),
  };
}
