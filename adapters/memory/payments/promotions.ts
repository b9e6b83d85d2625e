import type { ShelvesPort } from '#ports/server/shelf.ts';
import type { ClockPort, IdsPort } from '#ports/server/system.ts';
import { notFound, refusal } from './change.ts';
import { Promotion, type Coupon } from './records.ts';
import { toSeconds } from './time.ts';

export const isRedeemable = ({ active, uses, maxUses, endsAt }: Promotion, now: number): boolean =>
  active && uses < (maxUses ?? Infinity) && now < (endsAt ?? Infinity);

const isCount = (count: number) => Number.isInteger(count) && count >= 1;

export function requireValidCoupon({ percentOff, amountOffCents, duration }: Coupon): void {
  const takesSomeOff = percentOff === null ? isCount(amountOffCents ?? 0) : percentOff > 0 && percentOff <= 100;
  if (!takesSomeOff) throw refusal('A coupon takes off more than 0 and at most 100 percent, or a number of cents.');
  if (typeof duration === 'object' && !isCount(duration.months)) throw refusal('A coupon lasts at least one month.');
}

export function openPromotions({ shelves, clock, ids }: { shelves: ShelvesPort; clock: ClockPort; ids: IdsPort }) {
  const shelf = shelves.open('sandbox-promotions', Promotion);

  function get(id: string): Promotion {
    const promotion = shelf.get(id);
    if (!promotion) throw notFound();
    return promotion;
  }

  /** Newest first. With a code, only those that have it, in any case. */
  const list = (code?: string): Promotion[] =>
    shelf
      .values()
      .filter((each) => code === undefined || each.code.toUpperCase() === code.toUpperCase())
      .toReversed();

  return {
    get,
    list,

    create(terms: Pick<Promotion, 'code' | 'coupon' | 'maxUses' | 'endsAt'>): Promotion {
      const now = toSeconds(clock.billingNow());
      requireValidCoupon(terms.coupon);
      if (!/^[a-z\d-]+$/i.test(terms.code)) throw refusal('A code has only letters, digits and dashes.');
      if (!isCount(terms.maxUses ?? 1)) throw refusal('A code has at least one use.');
      if ((terms.endsAt ?? Infinity) <= now) throw refusal('A code’s end must be in the future.');
      if (list(terms.code).some((each) => isRedeemable(each, now))) throw refusal('This code is already in use.');
      const promotion = { id: `promo_${ids.random()}`, ...terms, active: true, uses: 0, createdAt: now };
      shelf.set(promotion.id, promotion);
      return promotion;
    },

    end: (id: string): void => shelf.set(id, { ...get(id), active: false }),

    countUse(id: string): void {
      const promotion = get(id);
      shelf.set(id, { ...promotion, uses: promotion.uses + 1 });
    },
  };
}
