import { deviceLists, devices } from '#ports/collections.ts';
import type { DeviceToken } from '#ports/device-callables.ts';
import { AppError } from '#ports/errors.ts';
import type { Computer } from '#ports/records/device.ts';
import type { Identity } from '#ports/server/identity.ts';
import type { ServerPorts } from '#ports/server/server-ports.ts';
import type { Transaction } from '#ports/server/store.ts';
import { isSignedIn, MAX_DEVICES, UNNAMED_COMPUTER } from '../../domain/devices.ts';
import { paths } from '../../domain/paths.ts';
import { findAccount } from '../accounts/account-store.ts';
import { requireNoDeletion } from '../accounts/bookkeeping.ts';
import type { User } from '../kit/caller.ts';
import { penFor, type Pen } from '../mail/letter.ts';
import { prepareMail } from '../mail/queue-mail.ts';
import { countCall } from '../kit/rate-limit.ts';
import { readMinimumVersion } from '../releases/release-store.ts';
import { dropRevokedDevices } from './end-devices.ts';

export type DevicePorts = Pick<ServerPorts, 'store' | 'identity' | 'clock' | 'ids' | 'config'>;

function requireRoom(signedIn: number): void {
  if (signedIn < MAX_DEVICES) return;
  const message = `This account is signed in on ${MAX_DEVICES} computers already. Sign one out in Settings first.`;
  throw new AppError('resource-exhausted', message, { reason: 'too-many-devices' });
}

/** Clears away the devices whose sessions were revoked. Gives the ids of the rest, or throws if they leave no room. */
export async function makeRoomForDevice(ports: DevicePorts, user: Identity): Promise<string[]> {
  const signedIn = await dropRevokedDevices(ports, user);
  requireRoom(signedIn.length);
  return signedIn.map(({ id }) => id);
}

/** A transaction cannot search, so it learns from the user's list which devices have come since `seenIds` were found. */
async function recountDevices(transaction: Transaction, user: Identity, seenIds: string[]): Promise<string[]> {
  const listed = await transaction.get(deviceLists, user.uid);
  const unseenIds = listed?.deviceIds.filter((id) => !seenIds.includes(id)) ?? [];
  const unseen = await Promise.all(unseenIds.map((id) => transaction.get(devices, id)));
  requireRoom(seenIds.length + unseen.filter((device) => device && isSignedIn(device, user)).length);
  return [...seenIds, ...unseenIds.filter((_, index) => unseen[index])];
}

const newDeviceLetter = ({ brand, letter, link, typed, moment }: Pen, computer: Computer, signedInAt: Date) =>
  letter(
    `A new computer is signed in to your ${brand.suiteName} account`,
    `${brand.editorName} was signed in to your account on ${moment(signedInAt)}. The computer describes itself like this:`,
    typed({ Name: computer.name, System: computer.system, 'App version': computer.appVersion }),
    link(
      'It can see your plan and spend your credits. If this was not you, sign it out and change your password',
      'Open Settings',
      paths.settings,
    ),
  );

/**
 * Mints a new device's token, which is worth nothing until `save` has been committed. So a failure to mint stores
 * nothing. `save` reads and then writes, and also queues the mail to the user.
 */
export async function prepareDevice(ports: DevicePorts, user: Identity, computer: Computer) {
  const { store, identity, clock, ids, config } = ports;
  const { uid, sessionsValidFrom } = user;
  const now = clock.now();
  const seenIds = await makeRoomForDevice(ports, user);
  const deviceId = ids.random();
  const token: DeviceToken = {
    customToken: await identity.mintDeviceToken({ uid, deviceId }),
    uid,
    deviceId,
    minimumVersion: await readMinimumVersion(store),
  };

  async function save(transaction: Transaction): Promise<void> {
    await requireNoDeletion(transaction, uid);
    const otherIds = await recountDevices(transaction, user, seenIds);
    const timeZone = (await findAccount(transaction, uid))?.localDays?.timeZone;
    const letter = newDeviceLetter(penFor(config, timeZone), computer, now);
    const announce = await prepareMail(ports, transaction, { uid, fact: `device-${deviceId}`, letter, optional: true });
    transaction.create(devices, deviceId, { uid, ...computer, createdAt: now, lastUsedAt: now, sessionsValidFrom });
    transaction.set(deviceLists, uid, { deviceIds: [...otherIds, deviceId] });
    announce();
  }
  return { token, save };
}

export const registerDevice =
  (ports: DevicePorts) =>
  async (user: User, computer: Computer): Promise<DeviceToken> => {
    await countCall(ports)(user.uid, 'device');
    const { token, save } = await prepareDevice(ports, user, computer);
    await ports.store.transact(save);
    return token;
  };

export const createCustomToken = (ports: DevicePorts) => async (user: User) => ({
  success: true,
  ...(await registerDevice(ports)(user, UNNAMED_COMPUTER)),
});
