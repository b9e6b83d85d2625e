import { bookkeeping, customers } from '#ports/collections.ts';
import type { Account } from '#ports/records/account.ts';
import type { Identity } from '#ports/server/identity.ts';
import type { ServerPorts } from '#ports/server/server-ports.ts';
import { earliest } from '../../domain/calendar.ts';
import { decide } from '../../domain/ledger/decide.ts';
import { findAccount, saveDecision } from '../accounts/account-store.ts';
import { beingDeleted, nextDue, readBookkeeping, withNextVersion } from '../accounts/bookkeeping.ts';
import { queueFollowUp } from '../accounts/record-address.ts';
import { expireCheckouts } from './expire-checkouts.ts';
import { findLostCustomers } from './find-customers.ts';
import { requireOffer } from './require-offer.ts';
import { syncBilling } from './sync-billing.ts';

const link = ({ store, clock }: ServerPorts, uid: string, customerId: string): Promise<boolean> =>
  store.transact(async (transaction) => {
    const [account, record] = await Promise.all([findAccount(transaction, uid), readBookkeeping(transaction, uid)]);
    if (!account || record.deletion) return false;
    const now = clock.billingNow();
    saveDecision(transaction, account, decide(account, { type: 'link-customer', customerId }, now));
    if (record.customerIds.includes(customerId)) return true;
    transaction.set(customers, customerId, { uid });
    if (record.address?.changes) queueFollowUp({ clock }, transaction, uid);
    const linked = { ...withNextVersion(record), customerIds: [...record.customerIds, customerId] };
    transaction.set(bookkeeping, uid, { ...linked, dueAt: earliest(record.dueAt, nextDue(account, linked, now)) });
    return true;
  });

/**
 * Syncs, since a late webhook may have left the account out of date, and refuses a `purchase` that is not on offer. It
 * starts over when it finds a customer, whose subscription or dispute may change the offer. A new customer is stored
 * before anything is sold to it, so that every payment can be traced to its user.
 */
export async function ensureCustomer(
  ports: ServerPorts,
  user: Identity,
  purchase?: 'buyPro' | 'buyPack',
  deletedId?: string,
): Promise<{ account: Account; customerId: string }> {
  const { uid, email } = user;
  const billing = await syncBilling(ports, uid);
  if (purchase) requireOffer(ports, billing, purchase);
  const { account } = billing;
  if (account.customerId) return { account, customerId: account.customerId };
  // A second customer would hide the first one's subscription, and the user would be billed twice.
  await findLostCustomers(ports, uid);
  const [current, record] = await ports.store.transact((transaction) =>
    Promise.all([findAccount(transaction, uid), readBookkeeping(transaction, uid)]),
  );
  // One may have been found just now, by this call or by a webhook, or linked by a racing checkout.
  const isUnsynced = record.customerIds.length > 0 && !record.syncedAt;
  if (isUnsynced || current?.customerId) return ensureCustomer(ports, user, purchase, deletedId);

  const replaces = deletedId ?? record.customerIds.at(-1) ?? null;
  const customerId = await ports.payments.createCustomer({ uid, email, replaces });
  if (!(await link(ports, uid, customerId))) {
    // After a restore it can be an earlier customer. The deletion finds that one, and settles its payments first.
    await expireCheckouts(ports, customerId);
    const { subscriptions, payments } = await ports.payments.fetchBilling(customerId);
    if (subscriptions.length + payments.length === 0) await ports.payments.deleteCustomer(customerId);
    throw beingDeleted();
  }
  // After a restore the provider can answer with a customer that it made earlier, and that has been deleted since.
  // The next try replaces that one, wherever it stands in our list, or it would get the same answer again.
  const isDeleted = (await ports.payments.findCustomer(customerId)) === null;
  return isDeleted ? ensureCustomer(ports, user, purchase, customerId) : { account, customerId };
}
