import { bookkeeping, customers, isDocumentId } from '#ports/collections.ts';
import type { Identity } from '#ports/server/identity.ts';
import type { ServerPorts } from '#ports/server/server-ports.ts';
import { findAccount } from '../accounts/account-store.ts';
import { readBookkeeping, withNextVersion } from '../accounts/bookkeeping.ts';
import { openInAbsence } from '../accounts/open-account.ts';
import { queueFollowUp } from '../accounts/record-address.ts';
import { onTrustedClock } from '../kit/trusted-clock.ts';

// A restored backup lacks the customers made since. The provider still knows for whom each was made.

const MAX_UID_LENGTH = 128;

/** A customer's `uid` can be edited in the provider's dashboard, so it may be any text. */
export const findNamedUser = async ({ identity }: ServerPorts, uid: string | null): Promise<Identity | null> =>
  uid && uid.length <= MAX_UID_LENGTH && isDocumentId(uid) ? identity.findByUid(uid) : null;

/** Gives a user's customers back to them, and makes the account due. False if it is being deleted. */
async function adopt({ store, clock, log }: ServerPorts, uid: string, customerIds: string[]): Promise<boolean> {
  const adopted = await store.transact(async (transaction) => {
    const [account, record, links] = await Promise.all([
      findAccount(transaction, uid),
      readBookkeeping(transaction, uid),
      Promise.all(customerIds.map((id) => transaction.get(customers, id))),
    ]);
    if (!account || record.deletion) return null;
    const lost = customerIds.filter((_, index) => !links[index]);
    if (lost.length === 0) return lost;
    for (const id of lost) transaction.set(customers, id, { uid });
    // They may have been made with an earlier address.
    if (record.address?.changes) queueFollowUp({ clock }, transaction, uid);
    const known = record.customerIds.filter((id) => !lost.includes(id));
    transaction.set(bookkeeping, uid, {
      ...withNextVersion(record),
      // The last one is sold to and shown in the portal, so a subscriber's own stays last.
      customerIds: account.subscription ? [...lost, ...known] : [...known, ...lost],
      syncedAt: null,
      dueAt: clock.billingNow(),
    });
    return lost;
  });
  for (const customerId of adopted ?? []) log.info('Found a customer again', { uid, customerId });
  return adopted !== null;
}

/** Looks for customers of this user that we do not know of. True if there were any, and the account needs a sync. */
export async function findLostCustomers(ports: ServerPorts, uid: string): Promise<boolean> {
  const theirs = await ports.payments.findCustomersOf(uid);
  const { customerIds } = await readBookkeeping(ports.store, uid);
  const lost = theirs.filter((id) => !customerIds.includes(id));
  return lost.length > 0 && adopt(await onTrustedClock(ports), uid, lost);
}

/** The user whom a customer belongs to, or `null` if it is nobody's or their account is deleted. */
export async function findOwner(ports: ServerPorts, customerId: string): Promise<string | null> {
  if (!isDocumentId(customerId)) return null;
  const isDeleted = async (uid: string) => (await readBookkeeping(ports.store, uid)).deletion !== null;
  const link = await ports.store.get(customers, customerId);
  if (link) return (await isDeleted(link.uid)) ? null : link.uid;

  const customer = await ports.payments.findCustomer(customerId);
  const user = await findNamedUser(ports, customer && customer.uid);
  if (!user || (await isDeleted(user.uid))) return null;
  const trusted = await onTrustedClock(ports);
  await openInAbsence(trusted, user);
  return (await adopt(trusted, user.uid, [customerId])) ? user.uid : null;
}
