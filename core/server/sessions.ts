import { AppError } from '#ports/errors.ts';
import type { ServerPorts } from '#ports/server/server-ports.ts';
import type { User } from './caller.ts';
import { countCall } from './rate-limit.ts';

type Ports = Pick<ServerPorts, 'identity' | 'store' | 'clock'>;

export const isDesktopSession = (user: User): boolean => user.signInProvider === 'custom';

export const createCustomToken =
  (ports: Ports) =>
  async (user: User, { uid }: { uid: string }) => {
    if (uid !== user.uid) throw new AppError('permission-denied', 'You can only create a token for yourself.');
    // Otherwise one leaked token could breed new ones for ever.
    if (isDesktopSession(user)) throw new AppError('permission-denied', 'Sign in with a browser to create a token.');
    await countCall(ports)(uid, 'token');
    return { success: true, customToken: await ports.identity.mintCustomToken(uid) };
  };

/** It has no rate limit: someone who has stolen a session must not be able to use the limit up. */
export const signOutEverywhere =
  ({ identity }: Ports) =>
  async ({ uid }: User) => {
    await identity.revokeSessions(uid);
    return { success: true, message: 'You are signed out everywhere.' };
  };
