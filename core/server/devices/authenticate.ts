import { AppError } from '#ports/errors.ts';
import { deviceOf, type DeviceRef, type VerifiedToken } from '#ports/server/identity.ts';
import type { ServerPorts } from '#ports/server/server-ports.ts';
import { sessionEnded, type Caller, type User } from '../kit/caller.ts';
import { endDevice, writerOf, type EndingPorts } from './end-devices.ts';

type Session = Omit<User, 'origin'>;

const beganWithCustomToken = ({ signInProvider }: VerifiedToken) => signInProvider === 'custom';

/** The server mints custom tokens for devices alone, so one in a writer's own name counts for nothing. */
async function inBrowser({ identity }: EndingPorts, token: VerifiedToken): Promise<Session | null> {
  const writer = await identity.findByUid(token.uid);
  // This is how a page learns of a deletion whose answer was lost.
  if (!writer) throw new AppError('unauthenticated', 'Your account has been deleted.', { reason: 'account-deleted' });
  if (writer.disabled || token.signedInAt < writer.sessionsValidFrom) return null;
  return beganWithCustomToken(token) ? null : { ...token, ...writer };
}

/**
 * A device's user that signs in any other way has been given an address or a provider. Ending the device frees that
 * for its owner, who may well be the one calling.
 */
async function onDevice(ports: EndingPorts, token: VerifiedToken, device: DeviceRef): Promise<Session | null> {
  const writer = await writerOf(ports, device);
  if (writer && beganWithCustomToken(token)) return { ...token, ...writer, deviceId: device.deviceId };
  await endDevice(ports, device);
  return null;
}

/**
 * A token stays valid for an hour whatever happens to its user, so every call asks here. `null` if it has ended.
 * It rejects for a browser whose account is deleted.
 */
export function findSession(ports: EndingPorts, token: VerifiedToken): Promise<Session | null> {
  const device = deviceOf(token.uid);
  return device ? onDevice(ports, token, device) : inBrowser(ports, token);
}

export const authenticateUser =
  (ports: EndingPorts & Pick<ServerPorts, 'config'>) =>
  async ({ idToken, origin }: Caller): Promise<User> => {
    if (!idToken) throw new AppError('unauthenticated', 'Please sign in.');
    const session = await findSession(ports, await ports.identity.verifyIdToken(idToken));
    if (!session) throw sessionEnded();
    const { origins } = ports.config;
    return { ...session, origin: origins.find((ours) => ours === origin) ?? origins[0] };
  };
