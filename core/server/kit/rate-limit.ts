import { rateLimits } from '#ports/collections.ts';
import { AppError, hasCode } from '#ports/errors.ts';
import type { ServerPorts } from '#ports/server/server-ports.ts';
import { addMs, MINUTE_MS } from '../../domain/calendar.ts';

const WINDOW_MINUTES = 10;

/** Calls per user and window. Each is many times what a person clicking can reach. */
export const RATE_LIMITS = {
  changeBilling: 60,
  readBilling: 300,
  device: 30,
  export: 20,
  deletion: 10,
  emailChange: 10,
  /** Calls under way at once: see `oneAtATime`. */
  disconnecting: 1,
} as const;

/** Counts a call in the store, so that the limit holds across instances. A refusal writes nothing. */
export const countCall =
  ({ store, clock }: Pick<ServerPorts, 'store' | 'clock'>) =>
  (uid: string, limit: keyof typeof RATE_LIMITS): Promise<void> =>
    store.transact(async (transaction) => {
      const windows = await transaction.get(rateLimits, uid);
      const now = clock.now();
      const last = windows?.[limit];
      const stillOpen = last && now < addMs(last.startedAt, WINDOW_MINUTES * MINUTE_MS);
      const { startedAt, count } = stillOpen ? last : { startedAt: now, count: 0 };
      if (count >= RATE_LIMITS[limit]) {
        throw new AppError('resource-exhausted', 'Too many requests. Please try again in a few minutes.', {
          reason: 'rate-limited',
        });
      }
      transaction.set(rateLimits, uid, { ...windows, [limit]: { startedAt, count: count + 1 } });
    });

/** Refuses a second call while `work` runs, on any instance. After a crash, the turn ends with its window. */
export const oneAtATime =
  (ports: Pick<ServerPorts, 'store' | 'clock'>) =>
  async <Result>(uid: string, turn: 'disconnecting', work: () => Promise<Result>): Promise<Result> => {
    await countCall(ports)(uid, turn).catch((error: unknown) => {
      if (!hasCode(error, 'resource-exhausted')) throw error;
      const message = 'Another change to your account is under way. Please try again shortly.';
      throw new AppError(error.code, message, { reason: 'rate-limited' });
    });
    try {
      return await work();
    } finally {
      await ports.store.transact(async (transaction) => {
        const { [turn]: held, ...others } = (await transaction.get(rateLimits, uid)) ?? {};
        if (held) transaction.set(rateLimits, uid, others);
      });
    }
  };
