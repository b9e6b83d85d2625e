import { bookkeeping } from '#ports/collections.ts';
import type { Bookkeeping } from '#ports/records/server-documents.ts';
import type { ServerPorts } from '#ports/server/server-ports.ts';
import { includesRefund } from '../../domain/ledger/paid-twice.ts';
import { withNextVersion } from '../accounts/bookkeeping.ts';
import type { SyncPlan } from './plan-sync.ts';

/** A sync that fetched before the correction still shows the money as paid. */
const recordDone = ({ store }: ServerPorts, uid: string, change: (record: Bookkeeping) => Partial<Bookkeeping>) =>
  store.transact(async (transaction) => {
    const record = await transaction.get(bookkeeping, uid);
    if (!record) return;
    transaction.set(bookkeeping, uid, { ...withNextVersion(record), ...change(record) });
  });

/** Ends and refunds what a committed sync has found. Every step can be repeated. */
export async function correctProvider(ports: ServerPorts, uid: string, { review, record }: SyncPlan): Promise<void> {
  const { payments, log } = ports;
  for (const subscriptionId of review.duplicateIds) {
    await payments.refundAndEnd(subscriptionId);
    log.info('Refunded a second subscription', { uid, subscriptionId });
    await recordDone(ports, uid, ({ duplicateIds }) => ({
      duplicateIds: duplicateIds.filter((id) => id !== subscriptionId),
    }));
  }
  for (const { id, paidThrough } of review.unpaid) await payments.endIfUnpaid(id, paidThrough);
  for (const subscriptionId of review.endIds) {
    await payments.endNow(subscriptionId);
    log.info('Ended a subscription', { uid, subscriptionId });
  }
  for (const { paymentId, totalCents } of record.refunds.filter(({ asked }) => !asked)) {
    const outcome = await payments.refundUpTo(paymentId, totalCents);
    log.info('Asked for a refund', { uid, paymentId, totalCents, outcome });
    await recordDone(ports, uid, ({ refunds }) => ({
      refunds: refunds.map((refund) =>
        includesRefund({ paymentId, totalCents }, refund) ? { ...refund, asked: true } : refund,
      ),
    }));
  }
}
