import { use, useSyncExternalStore } from 'react';
import { LOADING_SESSION, type Session } from '#core/client/auth/session.ts';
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
