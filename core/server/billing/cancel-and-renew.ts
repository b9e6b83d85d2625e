import { AppError } from '#ports/errors.ts';
import type { ServerPorts } from '#ports/server/server-ports.ts';
import { findAccount } from '../accounts/account-store.ts';
import type { User } from '../caller.ts';
import { countCall } from '../rate-limit.ts';
import { syncAfterChange } from './sync-billing.ts';

const changeOwnSubscription =
  (change: 'cancelAtPeriodEnd' | 'renew', message: string) =>
  (ports: ServerPorts) =>
  async ({ uid }: User, { subscriptionId }: { subscriptionId: string }) => {
    const account = await findAccount(ports.store, uid);
    // Pro may have lapsed here while the provider, whose news is late, is still charging for it.
    const ownId = account?.subscription?.id ?? account?.lapsedPro?.subscriptionId;
    if (subscriptionId !== ownId) throw new AppError('permission-denied', 'That is not your current subscription.');
    await countCall(ports)(uid, 'changeBilling');
    try {
      await ports.payments[change](subscriptionId);
    } finally {
      // A refusal usually means that our copy is out of date, so it is followed by a sync too.
      await syncAfterChange(ports, uid);
    }
    return { success: true, message };
  };

export const cancelSubscription = changeOwnSubscription(
  'cancelAtPeriodEnd',
  'Your subscription is cancelled. Pro lasts until the end of the period you have paid for.',
);

export const renewSubscription = changeOwnSubscription('renew', 'Your subscription will renew automatically.');
