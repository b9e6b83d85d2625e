import type { CallableInput, SwitchQuote } from '#ports/callables.ts';
import { bookkeeping } from '#ports/collections.ts';
import type { PricingId } from '#ports/records/account.ts';
import type { StorePort } from '#ports/server/store.ts';
import { readBookkeeping } from '../accounts/bookkeeping.ts';

// A client need not send back what it showed for a switch, so the server keeps its latest quote to hold the charge to.

export const keepQuote = (store: StorePort, uid: string, pricingId: PricingId, quote: SwitchQuote): Promise<void> =>
  store.transact(async (transaction) => {
    const record = await readBookkeeping(transaction, uid);
    const { quotedAt, amountDueCents, consentWording } = quote;
    const lastQuote = { pricingId, quotedAt, amountDueCents, consentWording };
    if (!record.deletion) transaction.set(bookkeeping, uid, { ...record, lastQuote });
  });

/** The kept quote, if it is the one that this switch names. */
export async function findQuote(store: StorePort, uid: string, { pricingId, quotedAt }: CallableInput<'switchPlan'>) {
  const { lastQuote } = await readBookkeeping(store, uid);
  return lastQuote?.pricingId === pricingId && lastQuote.quotedAt.getTime() === quotedAt.getTime() ? lastQuote : null;
}
