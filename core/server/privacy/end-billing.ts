import { bookkeeping, consents } from '#ports/collections.ts';
import type { Account } from '#ports/records/account.ts';
import type { Bookkeeping } from '#ports/records/server-documents.ts';
import type { Payment } from '#ports/server/provider-records.ts';
import type { ServerPorts } from '#ports/server/server-ports.ts';
import { asFormerPayment, isAtRisk, lostDisputeIdsOf, onceEach } from '../../domain/ledger/disputes.ts';
import type { Refund } from '../../domain/ledger/paid-twice.ts';
import { inFull, reviewSubscriptions, type Review } from '../../domain/ledger/provider-review.ts';
import { doubledPayments, paidTooLate, refundOwedCents } from '../../domain/ledger/report.ts';
import { trustedTime } from '../../domain/ledger/wrong-clock.ts';
import { findAccount } from '../accounts/account-store.ts';
import { readBookkeeping } from '../accounts/bookkeeping.ts';
import { expireCheckouts } from '../billing/expire-checkouts.ts';
import { fetchProviderState, type ProviderState } from '../billing/provider-state.ts';
import { createIfAbsent } from '../kit/if-absent.ts';

async function reviewBilling({ payments, store, clock }: ServerPorts, uid: string, record: Bookkeeping) {
  const account = (await findAccount(store, uid)) ?? undefined;
  const state = await fetchProviderState(payments, uid, record.customerIds);
  // Another run of this deletion may have settled some since the record was read.
  const settledIds = [...record.settledIds, ...(await readBookkeeping(store, uid)).settledIds];
  const context = { payments: state.payments, settledIds, refunds: record.refunds, account };
  const now = trustedTime(clock.billingNow(), state.asOf);
  return { account, state, review: reviewSubscriptions(state.subscriptions, record.duplicateIds, now, context) };
}

async function refund({ payments, log }: ServerPorts, uid: string, refunds: Refund[]): Promise<void> {
  for (const { paymentId, totalCents } of refunds) {
    const outcome = await payments.refundUpTo(paymentId, totalCents);
    if (outcome === 'refused') log.error('A refund to a deleted account was refused', { uid, paymentId, totalCents });
  }
}

/** No sync will see an appeal that is won later, so this is also the last chance to name what one would leave owed. */
function report(
  { log }: ServerPorts,
  uid: string,
  state: ProviderState,
  message: string,
  findPaymentIds: (state: ProviderState) => string[],
): void {
  const certain = findPaymentIds(state);
  const afterAppeals = { ...state, payments: state.payments.map((payment) => ({ ...payment, disputes: [] })) };
  for (const paymentId of new Set([...certain, ...findPaymentIds(afterAppeals)])) {
    const condition = certain.includes(paymentId) ? '' : ', should its lost dispute be won on appeal';
    log.error(message + condition, { uid, paymentId });
  }
}

/** Once its customer is deleted the kept subscription has ended too, and a second run must not refund that one as well. */
const recordSettled = ({ store }: ServerPorts, uid: string, settledIds: string[], refunds: Bookkeeping['refunds']) =>
  store.transact(async (transaction) => {
    const record = await transaction.get(bookkeeping, uid);
    if (!record) return;
    transaction.set(bookkeeping, uid, {
      ...record,
      settledIds: [...new Set([...record.settledIds, ...settledIds])],
      refunds: [...record.refunds, ...refunds],
    });
  });

async function refundDoubledTime(ports: ServerPorts, uid: string, record: Bookkeeping): Promise<void> {
  const { state, review } = await reviewBilling(ports, uid, record);
  const refunds = review.refunds.map((each) => ({ ...each, asked: true }));
  if (refunds.length > 0) await recordSettled(ports, uid, review.settledIds, refunds);
  await refund(ports, uid, refunds);
  report(ports, uid, state, 'A deleted account paid twice for the same time', (billing) =>
    doubledPayments(billing, { ...record, refunds }).map(({ subjectId }) => subjectId),
  );
}

/** If the older of two was paid after the request, that payment is refunded, so the younger one in use stays paid. */
function keepingTheOneInUse(review: Review, account: Account | undefined, latePayments: Payment[]) {
  const { granting, duplicateIds, endIds } = review;
  const usedId = account?.subscription?.id ?? account?.lapsedPro?.subscriptionId;
  const olderId = granting?.subscription.id;
  const paidLate = latePayments.some(({ subscriptionId }) => subscriptionId === olderId);
  if (!olderId || !paidLate || !duplicateIds.some((id) => id === usedId)) return review;
  return { duplicateIds: duplicateIds.filter((id) => id !== usedId), endIds: [...endIds, olderId] };
}

/** The block passes to the inbox, so it must count a dispute whose webhook has not come, and one that is lost later. */
const recordDisputes = ({ store, clock }: ServerPorts, uid: string, { payments, packs, asOf }: ProviderState) =>
  store.transact(async (transaction) => {
    const record = await transaction.get(bookkeeping, uid);
    const lost = [...payments, ...packs].flatMap(lostDisputeIdsOf);
    const now = trustedTime(clock.billingNow(), asOf);
    const atRisk = payments.filter((payment) => isAtRisk(asFormerPayment(payment), payment.disputes, now));
    if (!record || record.deletion?.finishedAt || lost.length + atRisk.length === 0) return;
    transaction.set(bookkeeping, uid, {
      ...record,
      lostDisputeIds: [...new Set([...record.lostDisputeIds, ...lost])],
      formerPayments: onceEach([...(record.formerPayments ?? []), ...atRisk.map(asFormerPayment)]),
    });
  });

/** Refunds what deleted customers have paid since the request. Resolves to those whose payment is still pending. */
export async function refundLateArrivals(
  ports: ServerPorts,
  uid: string,
  deletion: NonNullable<Bookkeeping['deletion']>,
) {
  const state = await fetchProviderState(ports.payments, uid, deletion.pendingCustomerIds ?? []);
  await refund(ports, uid, state.payments.filter(({ paidAt }) => paidAt > deletion.requestedAt).map(inFull));
  return state.pendingCustomerIds;
}

/**
 * Settles what a sync would have, since none can commit any more, and then deletes the provider's customers.
 * Resolves to those whose payment is still pending.
 */
export async function endBilling(ports: ServerPorts, uid: string, record: Bookkeeping, requestedAt: Date) {
  const { payments, store } = ports;
  for (const customerId of record.customerIds) await expireCheckouts(ports, customerId);
  // A payment whose webhook has not come yet is still owed its consent record, or its refund.
  const { account, state, review } = await reviewBilling(ports, uid, record);
  await createIfAbsent(store, consents, state.consents);
  await recordDisputes(ports, uid, state);
  const late = state.payments.filter(({ paidAt }) => paidAt > requestedAt);
  const { duplicateIds, endIds } = keepingTheOneInUse(review, account, late);
  for (const id of duplicateIds) await payments.refundAndEnd(id);
  // That call and `refundSince` pass over a refund that is refused. Asking for each by name tells the operator.
  const unwanted = state.payments
    .filter((payment) => late.includes(payment) || duplicateIds.includes(payment.subscriptionId ?? ''))
    .map(inFull);
  report(ports, uid, state, 'A deleted account paid after its subscription was canceled or had ended', (billing) =>
    paidTooLate(billing).flatMap(({ id, paidAt }) => (paidAt > requestedAt ? [] : [id])),
  );
  // The account's billing report, which may have named these, is about to go.
  report(ports, uid, state, 'A deleted account is owed a refund', (billing) =>
    billing.payments.filter((payment) => refundOwedCents(payment, record) > 0).map(({ id }) => id),
  );
  const ofEnding = ({ paymentId }: Refund) =>
    state.payments.some(({ id, subscriptionId }) => id === paymentId && endIds.includes(subscriptionId ?? ''));
  await refund(ports, uid, [...unwanted, ...record.refunds, ...review.refunds.filter(ofEnding)]);
  // Time that was paid twice is given back only by a subscription that has ended.
  for (const id of [...endIds, ...review.unpaid.map((each) => each.id)]) await payments.endNow(id);

  // The provider may no longer list the payments of a deleted customer, so these refunds come first.
  for (const customerId of record.customerIds) await payments.refundSince(customerId, requestedAt);
  if (state.subscriptions.length > 1 || review.refunds.length > 0) await refundDoubledTime(ports, uid, record);
  for (const customerId of record.customerIds) {
    await payments.deleteCustomer(customerId);
    // A renewal can fall due while a deletion waits for the provider, and even between these calls.
    await payments.refundSince(customerId, requestedAt);
  }
  return state.pendingCustomerIds;
}
