import { AppError, messageOf } from '#ports/errors.ts';
import type { LogPort } from '#ports/log.ts';

/** A `catch` handler for work whose failure must not stop what surrounds it. */
export const logFailure =
  (log: LogPort, what: string) =>
  (error: unknown): void =>
    log.error(what, { code: error instanceof AppError ? error.code : null, reason: messageOf(error) });
