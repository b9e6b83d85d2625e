import { use, useMemo, useState, useSyncExternalStore } from 'react';
import { AuthState, LOADING_SESSION, type Session } from '#core/client/auth/session.ts';
import type { ClientPorts } from '#ports/client/client-ports.ts';
import { RootContext } from './app-provider.tsx';

function useRoot() {
  const root = use(RootContext);
  if (!root) throw new Error('This page must be rendered inside <AppProvider>.');
  return root;
}

export const useUseCases = () => useRoot().useCases;

/** The payment form of whichever provider the backend uses. */
export const useCheckout = () => useRoot().Checkout;

export function useSession(): Session {
  const { subscribe, read } = useRoot().sessionStore;
  return useSyncExternalStore(subscribe, read) ?? LOADING_SESSION;
}

/** A use case that its page imports, so that its code arrives with that page and signing in does not wait for it. */
export function useUseCase<Bound>(useCase: (ports: ClientPorts) => Bound): Bound {
  const { bind } = useUseCases();
  return useMemo(() => bind(useCase), [bind, useCase]);
}

/** The use cases, or `undefined` on a prerendered form until they have arrived. */
export const useEarlyUseCases = () => use(RootContext)?.useCases;

const NO_STORE = { subscribe: () => () => undefined, read: () => undefined };

/** Why the writer has to sign in again, if that is known. */
export function useSignOutNotice(): string | null | undefined {
  const notice = useEarlyUseCases()?.signOutNotice;
  return useSyncExternalStore<string | null | undefined>(
    notice?.subscribe ?? NO_STORE.subscribe,
    notice?.get ?? NO_STORE.read,
    NO_STORE.read,
  );
}

/** The session, and the use cases from the moment it is first known whether somebody is signed in already. */
export function useEarlySession() {
  const root = use(RootContext);
  const { subscribe, read } = root?.sessionStore ?? NO_STORE;
  const session = useSyncExternalStore(subscribe, read, read) ?? LOADING_SESSION;
  const [known, setKnown] = useState(false);
  if (!known && session.authState !== AuthState.LOADING) setKnown(true);
  return { session, useCases: known ? root?.useCases : undefined };
}
