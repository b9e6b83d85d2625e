import type { ServerPorts } from '#ports/server/server-ports.ts';
import { requireAccount } from '../accounts/account-store.ts';
import { readBookkeeping } from '../accounts/bookkeeping.ts';
import { penFor } from '../mail/letter.ts';
import { queueMail } from '../mail/queue-mail.ts';
import { restoredLetter, suspendedLetter } from './support-letters.ts';
import { expireCheckouts } from '../billing/expire-checkouts.ts';
import { syncBilling, syncIfPossible } from '../billing/sync-billing.ts';
import { endAllSessions } from '../devices/end-devices.ts';
import { openWriter, requireWriter } from '../accounts/writer.ts';

/** Someone who cannot sign in cannot cancel, so nothing may be left that would charge them. */
async function stopCharging(ports: ServerPorts, uid: string): Promise<void> {
  const { payments } = ports;
  const { customerIds } = await readBookkeeping(ports.store, uid);
  for (const customerId of customerIds) await expireCheckouts(ports, customerId);
  const { account } = await syncBilling(ports, uid);
  const { subscription, onHold } = account;
  const renewingId = subscription ? !subscription.cancelAt && subscription.id : onHold?.subscriptionId;
  if (!renewingId) return;
  await payments.cancelAtPeriodEnd(renewingId);
  await syncIfPossible(ports, uid);
}

/** A suspension ends every session, so the time of that names it. */
async function announce(ports: ServerPorts, uid: string, news: 'suspended' | 'restored'): Promise<void> {
  const [user, account] = await Promise.all([requireWriter(ports, uid), requireAccount(ports.store, uid)]);
  const write = news === 'suspended' ? suspendedLetter : restoredLetter;
  const letter = write(penFor(ports.config, account.localDays?.timeZone), account);
  await queueMail(ports, { uid, fact: `${news}-${user.sessionsValidFrom.getTime()}`, letter });
}

/** Cancels the renewal, ends every session and refuses every sign-in. A repeat finishes one that was cut short. */
export const suspendWriter = (ports: ServerPorts) => async (uid: string) => {
  const { disabled } = await openWriter(ports, uid);
  await stopCharging(ports, uid);
  if (!disabled) {
    await endAllSessions(ports)(uid);
    await ports.identity.setDisabled(uid, true);
  }
  await announce(ports, uid, 'suspended');
  return { uid, changed: !disabled };
};

/** Renews nothing: only the writer can agree to be charged again. */
export const restoreWriter = (ports: ServerPorts) => async (uid: string) => {
  const { disabled } = await openWriter(ports, uid);
  if (disabled) {
    await ports.identity.setDisabled(uid, false);
    await announce(ports, uid, 'restored');
  }
  return { uid, changed: disabled };
};
