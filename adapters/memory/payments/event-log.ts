import * as v from 'valibot';
import type { ShelvesPort } from '#ports/server/shelf.ts';
import { SandboxEvent } from './records.ts';
import { DAY_SECONDS } from './time.ts';

export const EVENTS_KEPT_SECONDS = 30 * DAY_SECONDS;

const Span = v.object({ first: v.number(), next: v.number() });

/** The last 30 days' events, delivered or not. Each change's batch is numbered, so a reader opens only what is new. */
export function openEventLog(shelves: ShelvesPort) {
  const batches = shelves.open('sandbox-events', v.array(SandboxEvent));
  const spans = shelves.open('sandbox-event-span', Span);
  const span = () => spans.get('kept') ?? { first: 0, next: 0 };
  const batch = (position: number) => batches.get(String(position)) ?? [];

  function forget(isOld: (event: SandboxEvent) => boolean): void {
    const { first, next } = span();
    let kept = first;
    while (kept < next && batch(kept).every(isOld)) batches.delete(String(kept++));
    if (kept > first) spans.set('kept', { first: kept, next });
  }

  return {
    add(events: SandboxEvent[]): void {
      if (events.length === 0) return;
      const { first, next } = span();
      batches.set(String(next), events);
      spans.set('kept', { first, next: next + 1 });
    },

    /** The events from this position on, in the order they were recorded, and the position after them. */
    read(from: number, now: number): { events: SandboxEvent[]; next: number } {
      const isOld = ({ createdAt }: SandboxEvent) => createdAt < now - EVENTS_KEPT_SECONDS;
      shelves.atomically(() => forget(isOld));
      const { first, next } = span();
      const events: SandboxEvent[] = [];
      for (let position = Math.max(from, first); position < next; position++) events.push(...batch(position));
      return { events: events.filter((event) => !isOld(event)), next };
    },
  };
}
