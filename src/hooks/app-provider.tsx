import { createContext, Suspense, use, type ReactNode } from 'react';
import { Notice } from '#src/ui/notice.tsx';
import { PageHeading } from '#src/ui/page-heading.tsx';
import { Page } from '#src/ui/page.tsx';
import { loadRoot, type Root } from './load-root.ts';

export const RootContext = createContext<Root | null>(null);

/** Keeps the footer out of sight while a page waits for its code or its user, so that nothing jumps. */
export const Placeholder = () => <div aria-busy="true" style={{ minHeight: '100vh' }} />;

function WithRoot({ children }: { children: ReactNode }) {
  const root = use(loadRoot());
  if (root) return <RootContext value={root}>{children}</RootContext>;
  return (
    <Page width="text">
      <PageHeading slug="Scene missing" title="This page did not load" size="small" />
      <Notice tone="error">
        The application is not properly initialized. Please refresh and try again or contact support.
      </Notice>
    </Page>
  );
}

/** Loads the composition root, and then lets its children use the hooks. */
export const AppProvider = ({ children }: { children: ReactNode }) => (
  <Suspense fallback={<Placeholder />}>
    <WithRoot>{children}</WithRoot>
  </Suspense>
);
