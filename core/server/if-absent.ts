import type { Collection, Fields, Identified } from '#ports/collections.ts';
import type { StorePort, Transaction } from '#ports/server/store.ts';

/** Looks now and returns the writes for later, since a transaction's reads must all come first. */
export async function prepareIfAbsent<T extends Fields>(
  transaction: Transaction,
  collection: Collection<T>,
  documents: Identified<T>[],
): Promise<() => void> {
  const existing = await Promise.all(documents.map(({ id }) => transaction.get(collection, id)));
  const absent = documents.filter((_, index) => existing[index] === null);
  return () => {
    for (const { id, data } of absent) transaction.create(collection, id, data);
  };
}

/** The same, in a transaction of its own. */
export const createIfAbsent = <T extends Fields>(
  store: StorePort,
  collection: Collection<T>,
  documents: Identified<T>[],
): Promise<void> =>
  store.transact(async (transaction) => {
    const create = await prepareIfAbsent(transaction, collection, documents);
    create();
  });
