import { bookkeeping, consents } from '#ports/collections.ts';
import { AppError, messageOf } from '#ports/errors.ts';
import type { Account } from '#ports/records/account.ts';
import type { ServerPorts } from '#ports/server/server-ports.ts';
import { decide } from '../../domain/ledger/decide.ts';
import { isBlocked, lostDisputeIdsOf } from '../../domain/ledger/disputes.ts';
import { reviewSubscriptions, type Review } from '../../domain/ledger/provider-review.ts';
import { overviewOf } from '../../domain/ledger/view.ts';
import { requireAccount, saveDecision } from '../accounts/account-store.ts';
import { beingDeleted, nextDue, readBookkeeping } from '../accounts/bookkeeping.ts';
import { openAccount } from '../accounts/open-account.ts';
import type { User } from '../caller.ts';
import { prepareIfAbsent } from '../if-absent.ts';
import { prepareMail } from '../mail/queue-mail.ts';
import { countCall } from '../rate-limit.ts';
import { fetchProviderState, type ProviderState } from './provider-state.ts';

const MAX_ATTEMPTS = 5;

/** Resolves to `null` if another sync has committed since `version` was read: its state may be newer than ours. */
const commit = (ports: ServerPorts, uid: string, version: number, state: ProviderState) =>
  ports.store.transact(async (transaction) => {
    const record = await readBookkeeping(transaction, uid);
    if (record.syncVersion !== version) return null;
    const before = await requireAccount(transaction, uid);
    const now = ports.clock.billingNow();
    const review = reviewSubscriptions(state.subscriptions, record.duplicateIds, now);
    const { customerId, packs } = state;
    const decision = decide(before, { type: 'sync', customerId, granting: review.granting, packs }, now);
    const [queueMail, recordConsents] = await Promise.all([
      prepareMail(ports, transaction, before, decision),
      prepareIfAbsent(transaction, consents, state.consents),
    ]);

    saveDecision(transaction, before, decision);
    queueMail();
    recordConsents();
    const lostDisputeIds = [...new Set([...record.lostDisputeIds, ...state.payments.flatMap(lostDisputeIdsOf)])];
    const synced = {
      ...record,
      lostDisputeIds,
      syncVersion: record.syncVersion + 1,
      syncedAt: now,
      duplicateIds: review.duplicateIds,
    };
    // Should a correction fail, the next sweep takes it up.
    const correcting = review.duplicateIds.length + review.unpaid.length > 0;
    transaction.set(bookkeeping, uid, { ...synced, dueAt: correcting ? now : nextDue(decision.account, synced, now) });
    return { account: decision.account, review, correcting, blocked: isBlocked(synced) };
  });

async function correctProvider({ payments, store, log }: ServerPorts, uid: string, review: Review): Promise<void> {
  for (const subscriptionId of review.duplicateIds) {
    await payments.refundAndEnd(subscriptionId);
    log.info('Refunded a second subscription', { uid, subscriptionId });
    await store.transact(async (transaction) => {
      const record = await transaction.get(bookkeeping, uid);
      if (!record) return;
      const duplicateIds = record.duplicateIds.filter((id) => id !== subscriptionId);
      // Raising `syncVersion` discards any sync that fetched before the refund, and still shows it as paid.
      transaction.set(bookkeeping, uid, { ...record, duplicateIds, syncVersion: record.syncVersion + 1 });
    });
  }
  for (const { id, paidThrough } of review.unpaid) await payments.endIfUnpaid(id, paidThrough);
}

/** `syncBilling`, with what a seller needs too: the provider's state, and whether a lost dispute blocks sales. */
export const syncBillingFully =
  (ports: ServerPorts) =>
  async (uid: string): Promise<{ account: Account; state: ProviderState; blocked: boolean }> => {
    for (let attempt = 1; attempt <= MAX_ATTEMPTS; attempt++) {
      const { syncVersion, customerIds, deletion } = await readBookkeeping(ports.store, uid);
      if (deletion) throw beingDeleted();
      const state = await fetchProviderState(ports.payments, uid, customerIds);
      const committed = await commit(ports, uid, syncVersion, state);
      if (!committed) continue;
      if (!committed.correcting) return { account: committed.account, state, blocked: committed.blocked };
      await correctProvider(ports, uid, committed.review);
    }
    throw new AppError('aborted', 'Your billing is being updated. Please try again.');
  };

/** Makes an open account match the provider's present state. Webhooks, checkouts and the sweep all come here. */
export const syncBilling =
  (ports: ServerPorts) =>
  async (uid: string): Promise<Account> =>
    (await syncBillingFully(ports)(uid)).account;

/** After a change that the provider has accepted. Its webhook syncs too, so a failure here is not the user's problem. */
export async function syncAfterChange(ports: ServerPorts, uid: string): Promise<void> {
  try {
    await syncBilling(ports)(uid);
  } catch (error) {
    ports.log.error('A sync failed after a change', { uid, error: messageOf(error) });
  }
}

export const syncOwnBilling = (ports: ServerPorts) => async (user: User) => {
  await openAccount(ports)(user);
  await countCall(ports)(user.uid, 'readBilling');
  return overviewOf(await syncBilling(ports)(user.uid), ports.clock.billingNow());
};
