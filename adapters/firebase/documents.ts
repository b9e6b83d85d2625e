import type { DocumentStorePort } from '#ports/client/document-store.ts';
import type { Observer, Unsubscribe } from '#ports/client/observer.ts';
import { AppError } from '#ports/errors.ts';
import type { Connection } from './connection.ts';
import { fromFirestoreError, OFFLINE_MESSAGE } from './errors.ts';

/** Firestore's SDK outweighs the rest of the sign-in page, so it is fetched by the first call that needs it. */
export function firebaseDocuments(connection: Connection): DocumentStorePort {
  let store: DocumentStorePort | undefined;

  async function load(): Promise<DocumentStorePort> {
    const [{ firestoreDocuments }] = await Promise.all([import('./firestore.ts'), connection.ready()]).catch(
      (cause: unknown) => {
        throw new AppError('unavailable', OFFLINE_MESSAGE, { cause });
      },
    );
    return (store ??= firestoreDocuments(connection));
  }

  function watchOnceLoaded(start: (loaded: DocumentStorePort) => Unsubscribe, observer: Observer<never>): Unsubscribe {
    let wanted = true;
    let stop: Unsubscribe | undefined;
    load()
      .then((loaded) => {
        if (wanted) stop = start(loaded);
      })
      .catch((error: unknown) => {
        if (wanted) observer.error(fromFirestoreError(error));
      });
    return () => {
      wanted = false;
      stop?.();
    };
  }

  return {
    get: async (collection, id) => (await load()).get(collection, id),
    merge: async (collection, id, fields) => (await load()).merge(collection, id, fields),
    add: async (collection, fields) => (await load()).add(collection, fields),
    remove: async (collection, id) => (await load()).remove(collection, id),
    watch: (collection, id, observer) => watchOnceLoaded((loaded) => loaded.watch(collection, id, observer), observer),
    watchEntries: (uid, filter, observer) =>
      watchOnceLoaded((loaded) => loaded.watchEntries(uid, filter, observer), observer),
  };
}
