import { bookkeeping } from '#ports/collections.ts';
import { AppError } from '#ports/errors.ts';
import type { Account } from '#ports/records/account.ts';
import type { Bookkeeping } from '#ports/records/server-documents.ts';
import { addDays, earliest } from '../../domain/calendar.ts';
import { nextAppointment } from '../../domain/reminders.ts';
import type { Reader } from './account-store.ts';

/** The server's own record of a user: provider customers, last sync, next sweep and deletion. Blank if none is stored. */
export const readBookkeeping = async (reader: Reader, uid: string): Promise<Bookkeeping> =>
  (await reader.get(bookkeeping, uid)) ?? {
    dueAt: new Date(0),
    syncVersion: 0,
    syncedAt: null,
    customerIds: [],
    duplicateIds: [],
    settledIds: [],
    refunds: [],
    lostDisputeIds: [],
    liftedDisputeIds: [],
    deletion: null,
  };

export const beingDeleted = () => new AppError('permission-denied', 'This account is being deleted.');

/** When the sweep should next look. Anyone who could have paid is checked daily, in case a webhook was lost. */
export const nextDue = (account: Account, { customerIds, syncedAt }: Bookkeeping, now: Date): Date =>
  earliest(nextAppointment(account, now), customerIds.length > 0 ? addDays(syncedAt ?? now, 1) : null);
