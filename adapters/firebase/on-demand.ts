import { AppError } from '#ports/errors.ts';
import type { Connection } from './connection.ts';
import { OFFLINE_MESSAGE } from './errors.ts';

/** Fetches an adapter's code at the first call that needs it, so that the sign-in page does not wait for it. */
export function onDemand<Port>(connection: Connection, fetchFactory: () => Promise<(connection: Connection) => Port>) {
  let port: Port | undefined;
  return async (): Promise<Port> => {
    const create = await fetchFactory().catch((cause: unknown) => {
      throw new AppError('unavailable', OFFLINE_MESSAGE, { cause });
    });
    return (port ??= create(connection));
  };
}
