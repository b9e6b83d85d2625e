import { initializeApp } from 'firebase-admin/app';
import { getAuth } from 'firebase-admin/auth';
import { getFirestore } from 'firebase-admin/firestore';
import { ContainerModule } from 'inversify';
import { tokens } from '#adapters/tokens.ts';
import { firebaseIdentity } from './identity.ts';
import { firestoreStore } from './store.ts';

/** The server's store and identity, with the machine's Google credentials. */
export const firebaseAdminModule = (projectId: string) =>
  new ContainerModule(({ bind }) => {
    // The default app, which the callables' own token check shares along with its cached keys.
    const app = initializeApp({ projectId });
    bind(tokens.store)
      .toResolvedValue(() => firestoreStore(getFirestore(app)))
      .inSingletonScope();
    bind(tokens.identity)
      .toResolvedValue(() => firebaseIdentity(getAuth(app)))
      .inSingletonScope();
  });
