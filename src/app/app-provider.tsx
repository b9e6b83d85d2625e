import { createContext, Suspense, type ReactNode } from 'react';
import { loadRoot, type Root } from './load-root.ts';

export const RootContext = createContext<Promise<Root> | null>(null);

/** Keeps the footer where it is while a page waits for its code or its user. */
export const Placeholder = () => <div aria-busy="true" style={{ minHeight: '100vh' }} />;

/** Lets its children use the hooks. They suspend on the root, so a page's code and the root load side by side. */
export function AppProvider({ children }: { children: ReactNode }) {
  return (
    <RootContext value={loadRoot()}>
      <Suspense fallback={<Placeholder />}>{children}</Suspense>
    </RootContext>
  );
}
