import { matchPath, Navigate, Route, Routes, useLocation } from 'react-router-dom';
import { paths } from '#core/domain/paths.ts';
import { onDemand, type OnDemand } from './shell/on-demand.tsx';
import { Shell } from './shell/shell.tsx';

/** Prerendered, and free of Mantine and of any backend. */
export const publicRoutes: Record<string, OnDemand> = {
  [paths.home]: onDemand('home-page', () => import('./features/home/home-page.tsx')),
  [paths.editor]: onDemand('editor-page', () => import('./features/editor/editor-page.tsx')),
  [paths.quill]: onDemand('quill-page', () => import('./features/quill/quill-page.tsx')),
  [paths.pricing]: onDemand('pricing-page', () => import('./features/pricing/pricing-page.tsx')),
  [paths.about]: onDemand('about-page', () => import('./features/about/about-page.tsx')),
  [paths.support]: onDemand('support-page', () => import('./features/support/support-page.tsx')),
  [paths.license]: onDemand('license-page', () => import('./features/legal/license-page.tsx')),
  [paths.privacy]: onDemand('privacy-page', () => import('./features/legal/privacy-page.tsx')),
  [paths.comingSoon]: onDemand('waitlist-page', () => import('./features/waitlist/waitlist-page.tsx')),
  [paths.download]: onDemand('chooser-page', () => import('./features/download/chooser-page.tsx')),
  [paths.downloadMac]: onDemand('mac-page', () => import('./features/download/mac-page.tsx')),
  [paths.downloadWindows]: onDemand('windows-page', () => import('./features/download/windows-page.tsx')),
  [paths.downloadLinux]: onDemand('linux-page', () => import('./features/download/linux-page.tsx')),
  [paths.downloadSuccess]: onDemand('success-page', () => import('./features/download/success-page.tsx')),
};

/** Rendered in the browser, inside the area that brings Mantine and the use cases. */
export const appRoutes: Record<string, OnDemand> = {
  [paths.signIn]: onDemand('sign-in-page', () => import('./features/auth/sign-in-page.tsx')),
  [paths.signUp]: onDemand('sign-up-page', () => import('./features/auth/sign-up-page.tsx')),
  [paths.forgotPassword]: onDemand('forgot-password-page', () => import('./features/auth/forgot-password-page.tsx')),
  [paths.authAction]: onDemand('auth-action-page', () => import('./features/auth/auth-action-page.tsx')),
  [paths.showAuthToken]: onDemand('token-page', () => import('./features/hand-off/token-page.tsx')),
  [paths.handOff]: onDemand('hand-off-page', () => import('./features/hand-off/hand-off-page.tsx')),
  [`${paths.purchase}/*`]: onDemand('purchase-page', () => import('./features/purchase/purchase-page.tsx')),
  [`${paths.profile}/*`]: onDemand('profile-area', () => import('./features/profile/profile-area.tsx')),
};

export const appArea = onDemand('app-area', () => import('./shell/app-area.tsx'));

const aliases = { [paths.terms]: paths.license, [paths.appSignIn]: paths.signIn };

function Alias({ to }: { to: string }) {
  const { search, hash } = useLocation();
  return <Navigate to={{ pathname: to, search, hash }} replace />;
}

const mount = (routes: Record<string, OnDemand>) =>
  Object.entries(routes).map(([path, { Component }]) => <Route key={path} path={path} element={<Component />} />);

export function SiteRoutes() {
  return (
    <Shell>
      <Routes>
        {mount(publicRoutes)}
        <Route element={<appArea.Component />}>{mount(appRoutes)}</Route>
        {Object.entries(aliases).map(([path, to]) => (
          <Route key={path} path={path} element={<Alias to={to} />} />
        ))}
        <Route path="*" element={<Navigate to={paths.home} replace />} />
      </Routes>
    </Shell>
  );
}

/** Fetches the code of the page at a path, so that it renders at once. */
export async function preloadRoute(pathname: string): Promise<void> {
  const find = (routes: Record<string, OnDemand>) =>
    Object.entries(routes).find(([path]) => matchPath(path, pathname))?.[1];
  const appPage = find(appRoutes);
  await Promise.all([find(publicRoutes)?.preload(), appPage?.preload(), appPage && appArea.preload()]);
}
