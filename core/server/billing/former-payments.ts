import { inboxes } from '#ports/collections.ts';
import type { Inbox } from '#ports/records/server-documents.ts';
import type { ServerPorts } from '#ports/server/server-ports.ts';
import { isAtRisk, lostDisputeIdsOf } from '../../domain/ledger/disputes.ts';
import type { LeftPayments } from '../accounts/inboxes.ts';

// A dispute can be lost after its account is deleted, when a webhook finds nobody. So each sync of the inbox's other
// accounts asks about the payments that were left behind. Every sale syncs first, and so depends on no webhook.

/** A provider limits its requests a second. */
const ASKED_AT_ONCE = 5;

type Settled = LeftPayments['payments'][number] & { lostIds: string[] };

function withSettled({ formerPayments = [], ...inbox }: Inbox, { id, verified, lostIds }: Settled): Inbox {
  const list = verified ? 'lostDisputeIds' : 'unverifiedDisputeIds';
  const rest = formerPayments.filter((payment) => payment.id !== id);
  return {
    ...inbox,
    ...(lostIds.length > 0 && { [list]: [...new Set([...(inbox[list] ?? []), ...lostIds])] }),
    ...(rest.length > 0 && { formerPayments: rest }),
  };
}

/** Gives the inbox each lost dispute, and forgets the payments that are no longer at risk. Resolves to those disputes. */
export async function followFormerPayments(
  ports: ServerPorts,
  { key, payments }: LeftPayments,
  now: Date,
): Promise<string[]> {
  const settled: Settled[] = [];
  for (let from = 0; from < payments.length; from += ASKED_AT_ONCE) {
    const answers = await Promise.all(
      payments.slice(from, from + ASKED_AT_ONCE).map(async (payment) => {
        const disputes = await ports.payments.listDisputes(payment.id);
        return isAtRisk(payment, disputes, now) ? [] : [{ ...payment, lostIds: lostDisputeIdsOf({ disputes }) }];
      }),
    );
    settled.push(...answers.flat());
  }
  if (settled.length === 0) return [];
  await ports.store.transact(async (transaction) => {
    const inbox = await transaction.get(inboxes, key);
    if (inbox) transaction.set(inboxes, key, settled.reduce(withSettled, inbox));
  });
  return settled.flatMap(({ lostIds }) => lostIds);
}
