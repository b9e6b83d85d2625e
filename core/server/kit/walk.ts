import { walks, type Collection, type Fields, type Identified } from '#ports/collections.ts';
import type { Walk } from '#ports/records/sweep-documents.ts';
import type { ServerPorts } from '#ports/server/server-ports.ts';
import { addMs } from '../../domain/calendar.ts';
import { PAGE_SIZE } from './pages.ts';

const BUDGET_MS = 15_000;

export const newWalk = (startedAt: Date): Walk => ({ startedAt, after: null, finished: false });

/**
 * Goes on from where the last sweep stopped until this one's time is up. `visitPage` resolves to the id that the next
 * page follows, or to `null` at the end.
 */
export async function continuePaging(
  { store, clock }: ServerPorts,
  { name, delayMs = 0 }: { name: string; delayMs?: number },
  visitPage: (after: string | null) => Promise<string | null>,
): Promise<void> {
  const deadline = addMs(clock.now(), BUDGET_MS);
  const stored = await store.get(walks, name);
  let walk = stored ?? newWalk(clock.billingNow());
  if (delayMs > 0 && clock.billingNow() < addMs(walk.startedAt, delayMs)) {
    if (!stored) await store.transact(async (transaction) => transaction.set(walks, name, walk));
    return;
  }
  while (!walk.finished && clock.now() < deadline) {
    const after = await visitPage(walk.after);
    const next = { ...walk, after, finished: after === null };
    await store.transact(async (transaction) => transaction.set(walks, name, next));
    walk = next;
  }
}

/** Visits a collection in that way. */
export const continueWalk = <T extends Fields>(
  ports: ServerPorts,
  { collection, ...walk }: { name: string; collection: Collection<T>; delayMs?: number },
  visit: (page: Identified<T>[]) => Promise<void>,
): Promise<void> =>
  continuePaging(ports, walk, async (after) => {
    const page = await ports.store.page(collection, { after: after ?? undefined, limit: PAGE_SIZE });
    await visit(page);
    return page[PAGE_SIZE - 1]?.id ?? null;
  });
