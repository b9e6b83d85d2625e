import { DEFAULT_TARGETS } from '#ports/records/promotion.ts';
import type { PaymentsPort } from '#ports/server/payments.ts';
import type { Promotion as PromotionView } from '#ports/server/provider-records.ts';
import { cashMovementsOf } from './cash-movements.ts';
import { byId } from './change.ts';
import type { CustomerRecords } from './customer-records.ts';
import { EVENTS_KEPT_SECONDS } from './event-log.ts';
import { isRedeemable } from './promotions.ts';
import type { Customer, Promotion } from './records.ts';
import { describePayment } from './snapshot.ts';
import { dateOrNull, toDate, toSeconds } from './time.ts';

const PAGE_SIZE = 100;
/** Stripe's search lags behind. */
const SEARCH_DELAY_SECONDS = 60;

function itemsAfter<Item extends { id: string }>(items: Item[], after: string | null): Item[] {
  const start = after === null ? 0 : items.indexOf(byId(items, after)) + 1;
  return items.slice(start);
}

const describeCustomer = ({ id, uid, email }: Customer) => ({ id, uid, email });

/** The part of the port that is about the whole account, and not about one customer's billing. */
export function accountPort(records: CustomerRecords) {
  const { promotions } = records;

  const describePromotion = (promotion: Promotion): PromotionView => ({
    id: promotion.id,
    code: promotion.code,
    ...promotion.coupon,
    validFor: promotion.coupon.validFor ?? DEFAULT_TARGETS,
    maxUses: promotion.maxUses,
    endsAt: dateOrNull(promotion.endsAt),
    uses: promotion.uses,
    redeemable: isRedeemable(promotion, records.now()),
  });

  return {
    /** A cursor is a position in the event log, and the time at which it was read. */
    async listChanges(cursor) {
      const [, position = 0, readAt = -Infinity] = /^(\d+):(\d+)$/.exec(cursor ?? '')?.map(Number) ?? [];
      const now = records.now();
      const { events, next } = records.readEvents(position);
      const latest = new Map(events.map(({ customerId, createdAt }) => [customerId, createdAt]));
      const customers = [...latest].map(([customerId, at]) => ({ customerId, changedAt: toDate(at) }));
      return {
        customers,
        announced: customers,
        cursor: `${next}:${now}`,
        complete: position <= next && now - readAt < EVENTS_KEPT_SECONDS,
        more: false,
      };
    },

    fetchTime: async () => toDate(records.now()),

    async findDispute(id) {
      const found = records
        .find(id)
        ?.charges.flatMap(({ disputes }) => disputes)
        .find((each) => each.id === id);
      return found ? { id, amountCents: found.amountCents, status: found.status } : null;
    },

    async listDisputes(paymentId) {
      const charge = records.find(paymentId)?.charges.find(({ id }) => id === paymentId);
      return charge?.disputes.map(({ id, amountCents, status }) => ({ id, amountCents, status })) ?? [];
    },

    async findCustomer(customerId) {
      const customer = records.find(customerId);
      return customer?.id === customerId && !customer.deleted ? describeCustomer(customer) : null;
    },

    findCustomersOf: async (uid) =>
      records
        .readAll()
        .filter((each) => each.uid === uid && !each.deleted && each.createdAt <= records.now() - SEARCH_DELAY_SECONDS)
        .map(({ id }) => id),

    listCustomers: async (after) =>
      itemsAfter(records.readAll().toReversed(), after)
        .filter(({ deleted }) => !deleted)
        .slice(0, PAGE_SIZE)
        .map(describeCustomer),

    async listPayments(after) {
      const all = records.readAll().flatMap((owner) => owner.charges.map((each) => describePayment(owner, each)));
      const rest = itemsAfter(all.toSorted((a, b) => a.paidAt.getTime() - b.paidAt.getTime()).toReversed(), after);
      const payments = rest.slice(0, PAGE_SIZE).map((payment) => {
        const { id, customerId, paidAt, amountCents, currency, refundedCents, disputes } = payment;
        return { id, customerId, paidAt, amountCents, currency, refundedCents, disputed: disputes.length > 0 };
      });
      return { payments, next: rest.length > PAGE_SIZE ? (payments.at(-1)?.id ?? null) : null };
    },

    async listCashMovements(since, after) {
      const all = cashMovementsOf(records.readAll()).toReversed();
      const rest = itemsAfter(all, after).filter(({ createdAt }) => createdAt >= toSeconds(since));
      const page = rest.slice(0, PAGE_SIZE);
      return {
        movements: page.map(({ kind, amountCents, currency, createdAt }) => ({
          kind,
          amountCents,
          currency,
          at: toDate(createdAt),
        })),
        next: rest.length > PAGE_SIZE ? (page.at(-1)?.id ?? null) : null,
      };
    },

    async createPromotion({ code, percentOff, duration, validFor, maxUses, endsAt }) {
      const coupon = { percentOff, amountOffCents: null, duration, validFor };
      return describePromotion(promotions.create({ code, coupon, maxUses, endsAt: endsAt && toSeconds(endsAt) }));
    },

    listPromotions: async (code) => promotions.list(code).map(describePromotion),

    endPromotion: async (id) => promotions.end(id),
  } satisfies Partial<PaymentsPort>;
}
