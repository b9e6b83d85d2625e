import { createSessionStore } from './session-store.ts';

async function importRoot() {
  const { useCases, Checkout } = await import('#src/composition/root.ts');
  return { useCases, Checkout, sessionStore: createSessionStore(useCases.watchSession) };
}

export type Root = Awaited<ReturnType<typeof importRoot>>;

let root: Promise<Root | null> | undefined;

/** Fetches the container and the backend's SDKs, which no marketing page needs. It gives `null` if that fails. */
export const loadRoot = (): Promise<Root | null> =>
  (root ??= importRoot().catch((error: unknown) => {
    console.error('The application failed to start.', error);
    return null;
  }));
