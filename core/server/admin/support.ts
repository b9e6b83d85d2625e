import { billingReports, bookkeeping, mailQueue } from '#ports/collections.ts';
import { AppError } from '#ports/errors.ts';
import type { Account } from '#ports/records/account.ts';
import { EntryType } from '#ports/records/credit-entry.ts';
import type { Identity } from '#ports/server/identity.ts';
import type { ServerPorts } from '#ports/server/server-ports.ts';
import { normalizeEmail } from '../../domain/email.ts';
import { asOf, decide } from '../../domain/ledger/decide.ts';
import { isBlocked } from '../../domain/ledger/disputes.ts';
import { creditSummaryOf, userSubscriptionOf } from '../../domain/ledger/view.ts';
import { findAccount, requireAccount, saveDecision } from '../accounts/account-store.ts';
import { readBookkeeping } from '../accounts/bookkeeping.ts';
import { openInAbsence } from '../accounts/open-account.ts';
import { findLostCustomers } from '../billing/find-customers.ts';
import { syncAfterChange, syncBilling } from '../billing/sync-billing.ts';
import { beginDeletion, finishDeletion } from '../privacy/delete-account.ts';
import { exportEverything } from '../privacy/export-data.ts';
import { prepareSyncRequest } from '../billing/request-sync.ts';

const RECENT_ENTRIES = 15;

/** High enough for any apology, low enough to catch a slip of the finger. */
const MAX_GRANT_CREDITS = 10_000;
const MAX_REASON_LENGTH = 200;

async function requireUser({ identity }: ServerPorts, email: string): Promise<Identity> {
  const user = await identity.findByEmail(normalizeEmail(email));
  if (!user) throw new AppError('not-found', `No user has the address ${email}.`);
  return user;
}

const openFor = async (ports: ServerPorts, email: string): Promise<Account> =>
  openInAbsence(ports, await requireUser(ports, email));

/** Writes nothing, so looking a user up never starts their trial. */
export const describeUser = (ports: ServerPorts) => async (email: string) => {
  const user = await requireUser(ports, email);
  const [account, record, entries, report, mails] = await Promise.all([
    findAccount(ports.store, user.uid),
    readBookkeeping(ports.store, user.uid),
    ports.store.latestEntries(user.uid, { types: EntryType.options, limit: RECENT_ENTRIES }),
    ports.store.get(billingReports, user.uid),
    ports.store.matching(mailQueue, 'uid', user.uid),
  ]);
  return {
    user,
    plan: account && userSubscriptionOf(asOf(account, ports.clock.billingNow())),
    syncedAt: record.syncedAt,
    beingDeleted: record.deletion !== null,
    blocked: isBlocked(record),
    reports: report?.items ?? [],
    unsentMail: mails
      .filter(({ data }) => data.sentAt === null)
      .map(({ data: { subject, attempts, undeliverable = null } }) => ({ subject, attempts, undeliverable })),
    recentEntries: entries.map(({ id, data }) => ({ id, ...data })),
  };
};

interface Grant {
  email: string;
  credits: number;
  /** The user reads it in their credit history. */
  reason: string;
  grantedBy: string;
}

export const grantCredits =
  (ports: ServerPorts) =>
  async ({ email, credits, grantedBy, ...grant }: Grant) => {
    const reason = grant.reason.trim();
    if (!Number.isInteger(credits) || credits < 1 || credits > MAX_GRANT_CREDITS) {
      throw new AppError('invalid-argument', `The credits must be a whole number from 1 to ${MAX_GRANT_CREDITS}.`);
    }
    if (reason === '' || reason.length > MAX_REASON_LENGTH) {
      throw new AppError('invalid-argument', `The reason must have 1 to ${MAX_REASON_LENGTH} characters.`);
    }
    if (grantedBy.trim() === '') throw new AppError('invalid-argument', 'A grant must say who made it.');
    const { uid } = await openFor(ports, email);
    const command = { type: 'grant', grantId: ports.ids.random(), credits, reason, grantedBy } as const;
    return ports.store.transact(async (transaction) => {
      const account = await requireAccount(transaction, uid);
      const decision = decide(account, command, ports.clock.billingNow());
      saveDecision(transaction, account, decision);
      return creditSummaryOf(decision.account);
    });
  };

export const resyncUser = (ports: ServerPorts) => async (email: string) => {
  const { uid } = await openFor(ports, email);
  await findLostCustomers(ports, uid);
  return userSubscriptionOf(await syncBilling(ports)(uid));
};

/** Lifts the block of every dispute lost so far, one whose webhook has not come included. A later one blocks again. */
export const unblockUser = (ports: ServerPorts) => async (email: string) => {
  const { uid } = await openFor(ports, email);
  await syncBilling(ports)(uid);
  const lifted = await ports.store.transact(async (transaction) => {
    const record = await readBookkeeping(transaction, uid);
    const disputeIds = record.lostDisputeIds.filter((id) => !record.liftedDisputeIds.includes(id));
    const requestSync = await prepareSyncRequest(transaction, uid, ports.clock.billingNow());
    transaction.set(bookkeeping, uid, { ...record, liftedDisputeIds: record.lostDisputeIds });
    // No webhook follows a lift, so the sweep makes up for the sync below if that fails.
    if (disputeIds.length > 0) requestSync();
    return disputeIds;
  });
  // The stored report still says that purchases are blocked.
  if (lifted.length > 0) await syncAfterChange(ports, uid);
  return { uid, lifted };
};

export const exportUser = (ports: ServerPorts) => async (email: string) =>
  exportEverything(ports, await requireUser(ports, email));

export const deleteUser = (ports: ServerPorts) => async (email: string) => {
  const { uid } = await requireUser(ports, email);
  await beginDeletion(ports, uid);
  await finishDeletion(ports, uid);
  return { uid };
};
