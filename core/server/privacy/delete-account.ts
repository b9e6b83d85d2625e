import { bookkeeping, creditEntries, operators, untyped, userSubscriptions } from '#ports/collections.ts';
import { messageOf } from '#ports/errors.ts';
import type { ServerPorts } from '#ports/server/server-ports.ts';
import { addDays } from '../../domain/calendar.ts';
import { noBilling, readBookkeeping, withNextVersion } from '../accounts/bookkeeping.ts';
import { prepareHandingOn } from '../accounts/inboxes.ts';
import { verifiedAddress } from '../accounts/open-account.ts';
import { recordAddress } from '../accounts/record-address.ts';
import type { User } from '../kit/caller.ts';
import { prepareLastTally } from '../accounts/tallies.ts';
import { pagesOf, removeAll } from '../kit/pages.ts';
import { countCall } from '../kit/rate-limit.ts';
import { countLastSpends, noteLastPayments } from '../withdrawal/carry-out.ts';
import { holdConfirmation, releaseConfirmation } from './confirm-deletion.ts';
import { endBilling, refundLateArrivals } from './end-billing.ts';
import { removeRecords } from './writer-data.ts';

/** From this write on, nothing can be bought, no sync can commit, and the sweep will see the deletion through. */
export const beginDeletion = ({ store, clock }: ServerPorts, uid: string): Promise<void> =>
  store.transact(async (transaction) => {
    const record = await readBookkeeping(transaction, uid);
    if (record.deletion) return;
    const now = clock.billingNow();
    const deletion = { requestedAt: now, finishedAt: null };
    transaction.set(bookkeeping, uid, { ...withNextVersion(record), deletion, dueAt: now });
    transaction.remove(operators, uid);
  });

async function removeData(ports: ServerPorts, uid: string): Promise<void> {
  const { store } = ports;
  // The account is removed first, so that no `spendCredit` adds an entry while the history is being removed.
  await store.transact(async (transaction) => {
    const handOn = await prepareHandingOn(ports, transaction, uid);
    const lastTally = await prepareLastTally(ports, transaction, uid);
    handOn();
    lastTally();
    transaction.remove(userSubscriptions, uid);
  });
  await countLastSpends(ports, uid);
  const entries = untyped(creditEntries(uid).path);
  for await (const page of pagesOf(store, entries)) await removeAll(store, entries, page);
  // With the account gone no address is recorded any more, so this one is the recorded one or a later one.
  const user = await ports.identity.findByUid(uid);
  await removeRecords(ports, { uid, address: user && verifiedAddress(user) });
  if (user) await holdConfirmation(ports, user);
}

/**
 * Every step can be repeated, so a deletion that was cut short is simply run again.
 * A token outlives its user by up to an hour, so a marker stays for a day and is removed after a second clean-up.
 * While a payment is pending the marker stays on, and is looked at daily.
 */
export async function finishDeletion(ports: ServerPorts, uid: string): Promise<void> {
  const record = await readBookkeeping(ports.store, uid);
  const { deletion } = record;
  if (!deletion) return;
  // A customer that a restored backup lacks would go on being billed.
  const found = await ports.payments.findCustomersOf(uid);
  const customerIds = [...new Set([...record.customerIds, ...found])];
  await noteLastPayments(ports, uid, customerIds);
  const pendingCustomerIds = [
    ...(await endBilling(ports, uid, { ...record, customerIds }, deletion.requestedAt)),
    ...(await refundLateArrivals(ports, uid, deletion)),
  ];
  // A change of address that was cut short has still to tell the old address, and to claim the new inbox's trial.
  await recordAddress(ports, uid);
  await removeData(ports, uid);
  await ports.identity.remove(uid);
  await ports.store.transact(async (transaction) => {
    await releaseConfirmation(ports, transaction, uid);
    const now = ports.clock.billingNow();
    const finishedAt = deletion.finishedAt ?? now;
    const dueAt = addDays(pendingCustomerIds.length > 0 ? now : finishedAt, 1);
    const marker = {
      ...record,
      ...noBilling(),
      formerPayments: [],
      address: null,
      deletion: { ...deletion, finishedAt, pendingCustomerIds },
      dueAt,
    };
    if (now < dueAt) transaction.set(bookkeeping, uid, marker);
    else transaction.remove(bookkeeping, uid);
  });
}

export const deleteOwnAccount =
  (ports: ServerPorts) =>
  async ({ uid }: User) => {
    await countCall(ports)(uid, 'deletion');
    await beginDeletion(ports, uid);
    try {
      await finishDeletion(ports, uid);
      return { success: true, message: 'Your account has been deleted.' };
    } catch (error) {
      ports.log.error('A deletion was cut short', { uid, error: messageOf(error) });
      return { success: true, message: 'Your account is being deleted. There is nothing more you need to do.' };
    }
  };
