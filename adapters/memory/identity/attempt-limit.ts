import * as v from 'valibot';
import { AppError } from '#ports/errors.ts';
import type { ShelvesPort } from '#ports/server/shelf.ts';
import type { ClockPort, IdsPort } from '#ports/server/system.ts';

export const ATTEMPT_LIMITS = {
  password: { count: 20, windowMs: 5 * 60_000 },
  mail: { count: 10, windowMs: 60 * 60_000 },
};

type Kind = keyof typeof ATTEMPT_LIMITS;

const Window = v.object({ key: v.string(), endsAtMs: v.number(), count: v.number() });

/** Counts by address, whether or not it has an account. The counts are stored, so a restart does not reset them. */
export function attemptLimit({ shelves, clock, ids }: { shelves: ShelvesPort; clock: ClockPort; ids: IdsPort }) {
  const windows = shelves.open('identity.attempts', Window);
  const keyOf = (kind: Kind, email: string) => `${kind}:${ids.digest(email)}`;
  return {
    count: (kind: Kind, email: string) =>
      shelves.atomically(() => {
        const nowMs = clock.now().getTime();
        const limit = ATTEMPT_LIMITS[kind];
        const key = keyOf(kind, email);
        const last = windows.get(key);
        const open = last && nowMs < last.endsAtMs ? last : { key, endsAtMs: nowMs + limit.windowMs, count: 0 };
        if (open.count >= limit.count) {
          throw new AppError('auth/too-many-requests', 'Too many attempts. Please try again later.');
        }
        windows.set(key, { ...open, count: open.count + 1 });
      }),
    forgive: (kind: Kind, email: string) => windows.delete(keyOf(kind, email)),
    prune() {
      for (const { key, endsAtMs } of windows.values()) if (endsAtMs <= clock.now().getTime()) windows.delete(key);
    },
  };
}
