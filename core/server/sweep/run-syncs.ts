import { bookkeeping, syncQueue } from '#ports/collections.ts';
import type { ServerPorts } from '#ports/server/server-ports.ts';
import { MINUTE_MS } from '../../domain/calendar.ts';
import { syncBilling } from '../billing/sync-billing.ts';
import { finishDeletion } from '../privacy/delete-account.ts';
import { workThroughDue, type Tally } from '../work-through-due.ts';
import { passTime, postpone } from './pass-time.ts';

async function syncQueued(ports: ServerPorts, uid: string): Promise<void> {
  const { store } = ports;
  const taken = await store.get(syncQueue, uid);
  const record = await store.get(bookkeeping, uid);
  if (record) await (record.deletion ? finishDeletion(ports, uid) : syncBilling(ports)(uid));
  await store.transact(async (transaction) => {
    // A request that came meanwhile may be about something that this sync did not see.
    if ((await transaction.get(syncQueue, uid))?.requests === taken?.requests) transaction.remove(syncQueue, uid);
  });
}

/** The sweep's work that waits for the provider: syncs, and deletions that are not finished. */
export const runSyncs = (ports: ServerPorts): Promise<Tally> =>
  workThroughDue(ports, { collection: syncQueue, until: ports.clock.billingNow(), budgetMs: 2 * MINUTE_MS }, (uid) =>
    syncQueued(ports, uid).catch(async (error: unknown) => {
      await postpone(ports, syncQueue, uid);
      await passTime(ports, uid);
      throw error;
    }),
  );
