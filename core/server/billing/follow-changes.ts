import { changeCursors, customers, walks } from '#ports/collections.ts';
import type { BillingChanges } from '#ports/server/provider-records.ts';
import type { ServerPorts } from '#ports/server/server-ports.ts';
import { addMs, DAY_MS, HOUR_MS, isApart, MINUTE_MS } from '../../domain/calendar.ts';
import { readBookkeeping } from '../accounts/bookkeeping.ts';
import { findOwner } from './find-customers.ts';
import { expectWebhooks } from './watch-webhooks.ts';
import { inBatches } from '../kit/work-through-due.ts';
import { requestSyncs } from '../accounts/account-store.ts';
import { continuePaging, continueWalk, newWalk } from '../kit/walk.ts';
import type { Job } from '../kit/jobs.ts';

const CURSOR = 'changes';
const EVERY_CUSTOMER = { name: 'every-customer', collection: customers };
const AT_PROVIDER = { name: 'customers-at-provider' };

/** A sync is dated when it commits, not when it fetches, and our clock may be ten minutes from the provider's. */
const SURELY_SEEN_MS = 15 * MINUTE_MS;

async function queueChange(ports: ServerPorts, { customerId, changedAt }: BillingChanges['customers'][number]) {
  const uid = await findOwner(ports, customerId);
  if (!uid) return;
  const { syncedAt } = await readBookkeeping(ports.store, uid);
  const seen = syncedAt && syncedAt > addMs(changedAt, SURELY_SEEN_MS) && syncedAt <= ports.clock.billingNow();
  if (!seen) await requestSyncs(ports, [uid]);
}

/** Hourly, queues a sync for everyone whose billing has changed, which heals a lost webhook. */
async function readChanges(ports: ServerPorts): Promise<void> {
  const { store, clock, payments } = ports;
  const readAt = clock.billingNow();
  const last = await store.get(changeCursors, CURSOR);
  if (last && !last.more && !isApart(last.readAt, readAt, HOUR_MS)) return;
  const changes = await payments.listChanges(last?.cursor ?? null);
  // The cursor moves only when every change is in the queue.
  await inBatches(changes.customers, (change) => queueChange(ports, change));
  await expectWebhooks(ports, changes);
  await store.transact(async (transaction) => {
    const gap = (await transaction.get(changeCursors, CURSOR))?.gap || !changes.complete;
    transaction.set(changeCursors, CURSOR, { cursor: changes.cursor, readAt, gap, more: changes.more });
  });
}

/** A restored backup can lack a customer who has paid during the gap. */
async function queueUnknownCustomers(ports: ServerPorts, after: string | null): Promise<string | null> {
  const page = await ports.payments.listCustomers(after);
  await inBatches(page, async ({ id, uid }) => {
    const owner = uid && !(await ports.store.get(customers, id)) && (await findOwner(ports, id));
    if (owner) await requestSyncs(ports, [owner]);
  });
  return page.at(-1)?.id ?? null;
}

/** After a gap in the list of changes, queues a sync for every customer, at most once a day. */
async function coverGap(ports: ServerPorts): Promise<void> {
  const walking = await ports.store.transact(async (transaction) => {
    const [cursor, last, atProvider] = await Promise.all([
      transaction.get(changeCursors, CURSOR),
      transaction.get(walks, EVERY_CUSTOMER.name),
      transaction.get(walks, AT_PROVIDER.name),
    ]);
    const now = ports.clock.billingNow();
    if (last && !last.finished) return true;
    if (!cursor?.gap || (last && !isApart(last.startedAt, now, DAY_MS))) return atProvider?.finished === false;
    transaction.set(changeCursors, CURSOR, { ...cursor, gap: false });
    for (const { name } of [EVERY_CUSTOMER, AT_PROVIDER]) transaction.set(walks, name, newWalk(now));
    return true;
  });
  if (!walking) return;
  await continueWalk(ports, EVERY_CUSTOMER, (page) =>
    requestSyncs(
      ports,
      page.map(({ data }) => data.uid),
    ),
  );
  await continuePaging(ports, AT_PROVIDER, (after) => queueUnknownCustomers(ports, after));
}

export const changesJob: Job = { name: 'read changes', run: readChanges };
export const gapJob: Job = { name: 'cover a gap', run: coverGap };
