import type { ServerPorts } from '#ports/server/server-ports.ts';
import type { User } from './caller.ts';
import { countCall } from './rate-limit.ts';
import { assertMayCall } from './requirements.ts';

type Ports = Pick<ServerPorts, 'identity' | 'store' | 'clock'>;

export { isDesktopSession } from './requirements.ts';

export const createCustomToken =
  (ports: Ports) =>
  async (user: User, { uid }: { uid: string }) => {
    assertMayCall('createCustomToken', { user, input: { uid }, now: ports.clock.now() });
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
