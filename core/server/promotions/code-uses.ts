import { codeUses, formerAddresses } from '#ports/collections.ts';
import { AppError } from '#ports/errors.ts';
import type { ServerPorts } from '#ports/server/server-ports.ts';
import { readBookkeeping } from '../accounts/bookkeeping.ts';
import { inboxKey } from '../accounts/inboxes.ts';

// A code works once per inbox. The inbox remembers the one checkout that may use it, and the provider knows whether that
// was paid. A checkout reaches its buyer only after it is remembered, so no crash and no race leaves two to be paid.

type Ports = Pick<ServerPorts, 'store' | 'payments' | 'ids'>;

interface Use {
  /** A verified address. */
  address: string;
  uid: string;
  promotionId: string;
}

const MAX_ATTEMPTS = 3;

/**
 * The inbox's record lacks a use under another address, by a release that kept none, or since a restored backup.
 * A deleted customer's are found by address. At a former one only the account's own count, since it may be a stranger's.
 */
async function redeemedAtProvider({ store, payments }: Ports, uid: string, address: string): Promise<string[]> {
  const [{ customerIds, address: recorded }, former] = await Promise.all([
    readBookkeeping(store, uid),
    store.matching(formerAddresses, 'uid', uid),
  ]);
  // A change that was cut short leaves the old address on record.
  const earlier = new Set([...former.map(({ data }) => data.email), ...(recorded ? [recorded.email] : [])]);
  earlier.delete(address);
  const [byCustomer, here, before] = await Promise.all([
    Promise.all(customerIds.map((id) => payments.listRedeemedPromotions(id))),
    payments.listRedemptionsAt(address),
    Promise.all([...earlier].map((email) => payments.listRedemptionsAt(email))),
  ]);
  const own = before.flat().filter(({ customerId }) => customerIds.includes(customerId ?? ''));
  return [...byCustomer.flat(), ...[...here, ...own].map(({ promotionId }) => promotionId)];
}

/** Opens a checkout in place of the inbox's last one with this code, or resolves to `null` if the code has been used. */
export async function openUnlessUsed<Checkout extends { sessionId: string }>(
  { store, payments, ids }: Ports,
  { address, uid, promotionId }: Use,
  open: () => Promise<Checkout>,
): Promise<Checkout | null> {
  if ((await redeemedAtProvider({ store, payments, ids }, uid, address)).includes(promotionId)) return null;
  const key = inboxKey(ids, address);

  for (let attempt = 1; attempt <= MAX_ATTEMPTS; attempt++) {
    const earlier = (await store.get(codeUses, key))?.checkouts[promotionId];
    if (earlier) {
      await payments.expireCheckout(earlier);
      if (await payments.isCheckoutComplete(earlier)) return null;
    }
    const checkout = await open();
    const remembered = await store.transact(async (transaction) => {
      const checkouts = (await transaction.get(codeUses, key))?.checkouts ?? {};
      if (checkouts[promotionId] !== earlier) return false;
      transaction.set(codeUses, key, { checkouts: { ...checkouts, [promotionId]: checkout.sessionId } });
      return true;
    });
    if (remembered) return checkout;
    await payments.expireCheckout(checkout.sessionId);
  }
  throw new AppError('unavailable', 'This code is being used in another checkout. Please try again.');
}
