import { bookkeeping } from '#ports/collections.ts';
import { AppError } from '#ports/errors.ts';
import type { Account } from '#ports/records/account.ts';
import type { Bookkeeping } from '#ports/records/server-documents.ts';
import type { Reader } from '#ports/server/store.ts';
import { addDays, earliest } from '../../domain/calendar.ts';
import { proUntil } from '../../domain/ledger/allowance.ts';
import { allowanceKey } from '../../domain/ledger/decision.ts';
import { nextAppointment, remindersFor } from '../../domain/reminders.ts';

/** The bookkeeping's lists, for a user of whom the provider holds nothing. */
export const noBilling = () => ({
  customerIds: [],
  duplicateIds: [],
  settledIds: [],
  refunds: [],
  promisedRefunds: [],
  lostDisputeIds: [],
  liftedDisputeIds: [],
});

/** The server's own record of a user: provider customers, last sync, next sweep and deletion. Blank if none is stored. */
export const readBookkeeping = async (reader: Reader, uid: string): Promise<Bookkeeping> =>
  (await reader.get(bookkeeping, uid)) ?? {
    dueAt: new Date(0),
    syncVersion: 0,
    syncedAt: null,
    ...noBilling(),
    deletion: null,
  };

/** For a change after which what a sync has already fetched may be out of date. That sync then starts again. */
export const withNextVersion = (record: Bookkeeping): Bookkeeping => ({
  ...record,
  syncVersion: record.syncVersion + 1,
});

export const beingDeleted = () => new AppError('permission-denied', 'This account is being deleted.');

export async function requireNoDeletion(reader: Reader, uid: string): Promise<void> {
  if ((await readBookkeeping(reader, uid)).deletion) throw beingDeleted();
}

/** No sync follows the refunds of a deletion, so the account's copy may show a month as paid that no longer is. */
export async function refuseRefillInDeletion(reader: Reader, before: Account, after: Account): Promise<void> {
  if (allowanceKey(before.allowance) !== allowanceKey(after.allowance)) await requireNoDeletion(reader, before.uid);
}

/** Webhooks and the provider's list of changes bring all news. This is for whatever both might miss. */
const ROUTINE_SYNC_DAYS = 90;

/**
 * The first moment since the last sync at which the provider has to be asked before time may pass: the paid time runs
 * out, Pro ends, or a reminder is about to name a charge.
 */
export function nextCheckpoint(account: Account, { syncedAt }: Bookkeeping): Date | null {
  const { subscription } = account;
  if (!subscription) return null;
  const since = syncedAt ?? new Date(0);
  const reminders = remindersFor(account, since).map(({ dueAt }) => dueAt);
  const [first, ...others] = [subscription.paidThrough, proUntil(subscription), ...reminders].filter(
    (at) => at > since,
  );
  return first ? earliest(first, ...others) : null;
}

/** When the account is next synced if nothing is heard of it. Never, if it has no customer. */
export function nextSync(account: Account, record: Bookkeeping, now: Date): Date | null {
  if (record.customerIds.length === 0) return null;
  if (!record.syncedAt) return now;
  const payBy = account.onHold?.failedRenewal?.payBy;
  const deadline = payBy && payBy > record.syncedAt ? payBy : null;
  return earliest(
    addDays(record.syncedAt, ROUTINE_SYNC_DAYS),
    deadline,
    record.newsDueAt ?? null,
    nextCheckpoint(account, record),
  );
}

/** When the sweep should next look. */
export const nextDue = (account: Account, record: Bookkeeping, now: Date): Date =>
  earliest(nextAppointment(account, now), nextSync(account, record, now));
