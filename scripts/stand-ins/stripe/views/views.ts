import Stripe from 'stripe';
import { cashMovementsOf } from '#adapters/memory/payments/cash-movements.ts';
import { byId } from '#adapters/memory/payments/change.ts';
import type { SandboxEvent } from '#adapters/memory/payments/records.ts';
import { withPrefix, type Account } from '../account.ts';
import { listOf } from './list.ts';
import type { Json, Schemas } from '../schemas.ts';
import { couponView, priceView, promotionView } from './catalogue.ts';
import { cardView, customerView, sessionView } from './customers.ts';
import { creditNoteView, invoicePaymentViews, invoiceView } from './invoices.ts';
import { lensOn } from './lens.ts';
import { balanceTransactionView, chargesOf, chargeView, disputeView, intentView, refundView } from './payments.ts';
import { discountView, scheduleView, subscriptionView } from './subscriptions.ts';

export type Views = ReturnType<typeof createViews>;

/** The account's records as Stripe's objects. */
export function createViews(account: Account, schemas: Schemas) {
  const lens = lensOn(account, schemas);
  const { read, promotions } = account.records;

  const byPrefix: Record<string, (id: string) => Json> = {
    cus: (id) => customerView(lens, read(id)),
    pm: (id) => cardView(lens, ...account.card(id)),
    cs: (id) => sessionView(lens, ...account.checkout(id)),
    sub: (id) => subscriptionView(lens, ...account.subscription(id)),
    sched: (id) => scheduleView(lens, ...account.subscription(withPrefix('sub', id))),
    di: (id) => discountView(lens, read(id), id),
    in: (id) => invoiceView(lens, ...account.invoice(id)),
    cn: (id) => creditNoteView(lens, read(id), id),
    ch: (id) => chargeView(lens, read(id), byId(chargesOf(read(id)), id)),
    pi: (id) => intentView(lens, read(id), id, retrieve),
    re: (id) => refundView(lens, read(id), id),
    du: (id) => disputeView(lens, read(id), id),
    txn: (id) => balanceTransactionView(lens, byId(cashMovementsOf([read(id)]), id)),
    price: (id) => priceView(lens, account.find('price', id)),
    coupon: (id) => couponView(lens, account.find('coupon', id)),
    promo: (id) => promotionView(lens, promotions.get(id)),
  };

  /** A product's id is chosen by its maker, so it has no prefix. */
  function retrieve(id: string): Json {
    const [prefix = ''] = id.split('_');
    return byPrefix[prefix]?.(id) ?? lens.view('product', account.find('product', id));
  }

  return {
    ...lens,
    retrieve,
    show: ({ id }: { id: string }) => retrieve(id),

    /** What an object has only when the request expands it. */
    included({ object, id }: Json, field: string): Json | null | undefined {
      if (typeof id !== 'string') return undefined;
      if (object === 'coupon' && field === 'applies_to') {
        const { products } = account.find('coupon', id);
        return products ? { products } : null;
      }
      if (object === 'invoice' && field === 'payments')
        return listOf(invoicePaymentViews(lens, ...account.invoice(id)));
      if (object !== 'charge' || field !== 'refunds') return undefined;
      const { refunds } = byId(chargesOf(read(id)), id);
      return listOf(refunds.toReversed().map((refund) => retrieve(refund.id)));
    },

    /** Stripe's event holds the object as it was then. This one holds it as it is now. */
    event({ id, type, createdAt, objectId }: SandboxEvent): Json {
      const object = retrieve(type.startsWith('subscription_schedule.') ? withPrefix('sched', objectId) : objectId);
      return { id, object: 'event', api_version: Stripe.API_VERSION, created: createdAt, type, data: { object } };
    },
  };
}
