import * as v from 'valibot';
import { untyped, type Collection, type Fields, type Identified } from '#ports/collections.ts';
import { messageOf } from '#ports/errors.ts';
import type { ServerPorts } from '#ports/server/server-ports.ts';
import type { StorePort } from '#ports/server/store.ts';
import { Timestamp } from '#ports/timestamp.ts';
import { addMs, MINUTE_MS } from '../../domain/calendar.ts';
import type { Tally } from './jobs.ts';

/** Documents worked on side by side. Each can make a few provider calls, so this also paces those. */
const BATCH_SIZE = 8;

// Reads nothing but the time, so that one damaged document cannot spoil its page.
export const parseDue = v.parser(v.object({ dueAt: Timestamp }));

/** Whatever is due, longest first, a page at a time. */
export async function* duePages(
  store: StorePort,
  path: string,
  { from, until, limit }: { from?: Date; until: Date; limit: number },
): AsyncGenerator<Identified<{ dueAt: Date }>[]> {
  let after = from && { dueAt: from, id: '0' };
  do {
    const page = await store.due({ path, parse: parseDue }, { until, after, limit });
    yield page;
    const last = page[limit - 1];
    after = last && { dueAt: last.data.dueAt, id: last.id };
  } while (after);
}

interface Queue {
  collection: { path: string };
  from?: Date;
  until: Date;
  /** What is left when the time is up stays due for the next run. */
  budgetMs: number;
}

export async function workThroughDue(
  { store, clock, log }: Pick<ServerPorts, 'store' | 'clock' | 'log'>,
  { collection: { path }, from, until, budgetMs }: Queue,
  work: (id: string) => Promise<void>,
): Promise<Tally> {
  const tally: Tally = { done: 0, failed: [] };
  const attempt = async (id: string) => {
    try {
      await work(id);
      tally.done++;
    } catch (error) {
      tally.failed.push({ id, error: messageOf(error) });
      log.error('Due work failed', { path, id, error: messageOf(error) });
    }
  };

  const deadline = addMs(clock.now(), budgetMs);
  for await (const batch of duePages(store, path, { from, until, limit: BATCH_SIZE })) {
    await Promise.all(batch.map(({ id }) => attempt(id)));
    if (clock.now() >= deadline) break;
  }
  return tally;
}

export const RETRY_MS = 15 * MINUTE_MS;

/** Moves a failing document to the back of its queue, whatever state it is in. */
export const postpone = ({ store, clock }: ServerPorts, { path }: { path: string }, id: string) =>
  store.transact(async (transaction) => {
    const record = await transaction.get(untyped(path), id);
    if (record) transaction.set(untyped(path), id, { ...record, dueAt: addMs(clock.billingNow(), RETRY_MS) });
  });

/** Takes up stored work that a call has left unfinished. What fails again waits for a later sweep. */
export const finishDue = <T extends Fields>(
  ports: ServerPorts,
  collection: Collection<T>,
  finish: (id: string, record: T) => Promise<unknown>,
): Promise<Tally> =>
  workThroughDue(ports, { collection, until: ports.clock.billingNow(), budgetMs: MINUTE_MS }, async (id) => {
    try {
      const record = await ports.store.get(collection, id);
      if (record) await finish(id, record);
    } catch (error) {
      await postpone(ports, collection, id);
      throw error;
    }
  });

/** Works on a list at the same pace. A failure is thrown only when every item has had its turn. */
export async function inBatches<T>(items: T[], work: (item: T) => Promise<void>): Promise<void> {
  const failures: unknown[] = [];
  for (let start = 0; start < items.length; start += BATCH_SIZE) {
    const batch = items.slice(start, start + BATCH_SIZE);
    await Promise.all(batch.map((item) => work(item).catch((error: unknown) => failures.push(error))));
  }
  if (failures.length > 0) throw failures[0];
}
