import * as v from 'valibot';
import { cashMovementsOf } from '#adapters/memory/payments/cash-movements.ts';
import { byId } from '#adapters/memory/payments/change.ts';
import { refund, refundableCents, refundedCents } from '#adapters/memory/payments/charges.ts';
import type { Account } from '../account.ts';
import { CREATED, customerToList, isWithin, pageOf, PAGING } from '../lists.ts';
import { named, refuseIf } from '../refusals.ts';
import { route, text, whole, type Call, type ParamsOf } from '../route.ts';
import { balanceTransactionView, chargesOf } from '../views/payments.ts';

const namedCharge = (account: Account, id: string) =>
  named('charge', id, () => byId(chargesOf(account.records.read(id)), id));

const LIST = { ...PAGING, customer: v.optional(text), created: CREATED };

function listCharges({ account, views, params }: Call<ParamsOf<typeof LIST>>) {
  const owners = params.customer ? [customerToList(account, params.customer)] : account.records.readAll();
  const charges = owners.flatMap(chargesOf).toSorted((a, b) => a.createdAt - b.createdAt);
  return pageOf(charges, params, views.show, ({ createdAt }) => isWithin(params.created, createdAt));
}

const REFUND = {
  charge: text,
  amount: v.optional(whole),
  reason: v.optional(v.picklist(['duplicate', 'requested_by_customer'])),
};

function createRefund({ account, views, params }: Call<ParamsOf<typeof REFUND>>) {
  const charge = namedCharge(account, params.charge);
  refuseIf(charge.uncollected, 'This charge has not succeeded, so it has nothing to refund.');
  refuseIf(
    refundedCents(charge) === charge.amountCents,
    'Charge has already been refunded.',
    'charge_already_refunded',
  );
  refuseIf(refundableCents(charge) === 0, 'Charge has been charged back.', 'charge_disputed');
  refuseIf(charge.refusesRefunds, 'This charge cannot be refunded.', 'charge_not_refundable');
  return {
    ...views.retrieve(account.records.onCharge(refund)(charge.id, params.amount)),
    reason: params.reason ?? null,
  };
}

export const paymentRoutes = {
  'GET /balance_transactions': route(
    'BalanceTransactionListParams',
    { ...PAGING, created: CREATED },
    ({ account, views, params }) =>
      pageOf(
        cashMovementsOf(account.records.readAll()),
        params,
        (movement) => balanceTransactionView(views, movement),
        ({ createdAt }) => isWithin(params.created, createdAt),
      ),
  ),
  'GET /balance_transactions/:id': route('BalanceTransactionRetrieveParams', {}),
  'GET /charges': route('ChargeListParams', LIST, listCharges),
  'GET /charges/:id': route('ChargeRetrieveParams', {}),
  'GET /payment_intents/:id': route('PaymentIntentRetrieveParams', {}),
  'GET /refunds': route('RefundListParams', { ...PAGING, charge: text }, ({ account, views, params }) =>
    pageOf(namedCharge(account, params.charge).refunds, params, views.show),
  ),
  'POST /refunds': route('RefundCreateParams', REFUND, createRefund),
  'GET /disputes/:id': route('DisputeRetrieveParams', {}),
  'GET /disputes': route('DisputeListParams', { ...PAGING, charge: text }, ({ account, views, params }) =>
    pageOf(namedCharge(account, params.charge).disputes, params, views.show),
  ),
};
