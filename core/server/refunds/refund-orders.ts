import { bookkeeping, refundOrders } from '#ports/collections.ts';
import type { RefundOrder } from '#ports/records/server-documents.ts';
import type { ServerPorts } from '#ports/server/server-ports.ts';
import { addMs, MINUTE_MS } from '../../domain/calendar.ts';
import { sameData } from '../../domain/same-data.ts';
import { withNextVersion } from '../accounts/bookkeeping.ts';
import { prepareSyncRequest } from '../accounts/account-store.ts';
import { finishDue } from '../kit/work-through-due.ts';
import type { Job } from '../kit/jobs.ts';

// An operator's refund, or a withdrawal's, is stored before the provider is asked, so that the sweep can finish one that was cut short.

/** Longer than the call that placed an order runs. */
const ORDER_DUE_MS = 5 * MINUTE_MS;

/** Joins an order for the same payment that is still open. */
export const placeOrder = (
  { store, clock }: ServerPorts,
  paymentId: string,
  order: Omit<RefundOrder, 'dueAt'>,
): Promise<RefundOrder> =>
  store.transact(async (transaction) => {
    const open = await transaction.get(refundOrders, paymentId);
    const joined = {
      ...order,
      dueAt: addMs(clock.billingNow(), ORDER_DUE_MS),
      totalCents: Math.max(order.totalCents, open?.totalCents ?? 0),
      knownFailures: Math.max(order.knownFailures, open?.knownFailures ?? 0),
      endSubscriptionId: order.endSubscriptionId ?? open?.endSubscriptionId ?? null,
    };
    transaction.set(refundOrders, paymentId, joined);
    return joined;
  });

/** With `promised`, billing reports the payment for as long as the provider shows less than that as refunded. */
const closeOrder = ({ store, clock }: ServerPorts, paymentId: string, order: RefundOrder, promised: boolean) =>
  store.transact(async (transaction) => {
    const { uid, totalCents } = order;
    const [open, record, requestSync] = await Promise.all([
      transaction.get(refundOrders, paymentId),
      transaction.get(bookkeeping, uid),
      prepareSyncRequest(transaction, uid, clock.billingNow()),
    ]);
    // Another operator may have added to the order meanwhile.
    if (sameData({ ...open, dueAt: order.dueAt }, order)) transaction.remove(refundOrders, paymentId);
    if (!record || record.deletion || !promised) return;
    const { promisedRefunds: earlier = [] } = record;
    // A smaller refund does not take back the promise of a larger one that has failed.
    const promisedCents = Math.max(totalCents, earlier.find((each) => each.paymentId === paymentId)?.totalCents ?? 0);
    const others = earlier.filter((each) => each.paymentId !== paymentId);
    const promisedRefunds = [...others, { paymentId, totalCents: promisedCents }];
    transaction.set(bookkeeping, uid, { ...withNextVersion(record), promisedRefunds });
    requestSync();
  });

/**
 * The money goes first, so that a refusal costs nobody their Pro. Every step can be repeated. The sync that follows tells
 * the writer. A refusal that no operator is waiting for becomes an item of the billing report.
 */
export async function carryOut(ports: ServerPorts, paymentId: string, order: RefundOrder, { attended = true } = {}) {
  const { uid, totalCents, knownFailures, endSubscriptionId } = order;
  const outcome = await ports.payments.refundUpTo(paymentId, totalCents, { knownFailures });
  const refused = outcome === 'refused';
  if (refused && !attended) ports.log.error('A refund was refused', { uid, paymentId });
  if (!refused && endSubscriptionId) await ports.payments.endNow(endSubscriptionId);
  await closeOrder(ports, paymentId, order, !refused || !attended);
  return outcome;
}

export const refundsJob: Job = {
  name: 'finish refunds',
  run: (ports) =>
    finishDue(ports, refundOrders, (paymentId, order) => carryOut(ports, paymentId, order, { attended: false })),
};
