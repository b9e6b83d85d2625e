import * as v from 'valibot';
import { createQueue } from '#ports/queue.ts';
import type { ShelvesPort } from '#ports/server/shelf.ts';
import type { ClockPort } from '#ports/server/system.ts';
import { SandboxEvent } from './records.ts';

const FIRST_RETRY_MS = 1000;
const LONGEST_RETRY_MS = 3_600_000;

const Waiting = v.object({ event: SandboxEvent, failures: v.number(), notBeforeMs: v.number() });

export interface DeliveryReport {
  delivered: number;
  failed: number;
}

export type Outbox = ReturnType<typeof openOutbox>;

/** Events wait here, across restarts, until they have been received. */
export function openOutbox({ shelves, clock }: { shelves: ShelvesPort; clock: ClockPort }) {
  const shelf = shelves.open('sandbox-outbox', Waiting);
  const inTurn = createQueue();

  async function deliverDue(send: (event: SandboxEvent) => Promise<unknown>): Promise<DeliveryReport> {
    const report = { delivered: 0, failed: 0 };
    const startMs = clock.now().getTime();
    const due = () => shelf.values().filter((waiting) => waiting.notBeforeMs <= startMs);
    // Receiving an event can cause more of them.
    for (let batch = due(); batch.length > 0; batch = due()) {
      for (const { event, failures } of batch) {
        try {
          await send(event);
          shelf.delete(event.id);
          report.delivered++;
        } catch {
          const waitMs = Math.min(FIRST_RETRY_MS * 2 ** failures, LONGEST_RETRY_MS);
          shelf.set(event.id, { event, failures: failures + 1, notBeforeMs: clock.now().getTime() + waitMs });
          report.failed++;
        }
      }
    }
    return report;
  }

  return {
    add: (event: SandboxEvent): void => shelf.set(event.id, { event, failures: 0, notBeforeMs: 0 }),

    takeAll(): SandboxEvent[] {
      const events = shelf.values().map((waiting) => waiting.event);
      for (const event of events) shelf.delete(event.id);
      return events;
    },

    /** Rounds take turns, so when one resolves, every earlier event has been tried. */
    deliver(send: (event: SandboxEvent) => Promise<unknown>): Promise<DeliveryReport> {
      return inTurn(() => deliverDue(send));
    },
  };
}
