import { matchPath, Navigate, Route, Routes, useLocation } from 'react-router-dom';
import { paths } from '#core/domain/paths.ts';
import { onDemand, type OnDemand } from './on-demand.tsx';
import { Shell } from './shell/shell.tsx';

/** Prerendered, and free of Mantine and of any backend. */
export const publicRoutes: Record<string, OnDemand> = {
  [paths.home]: onDemand('home-page', () => import('#src/features/marketing/home/home-page.tsx')),
  [paths.editor]: onDemand('editor-page', () => import('#src/features/marketing/editor/editor-page.tsx')),
  [paths.quill]: onDemand('quill-page', () => import('#src/features/marketing/quill/quill-page.tsx')),
  [paths.pricing]: onDemand('pricing-page', () => import('#src/features/marketing/pricing/pricing-page.tsx')),
  [paths.about]: onDemand('about-page', () => import('#src/features/marketing/about/about-page.tsx')),
  [paths.support]: onDemand('support-page', () => import('#src/features/marketing/support/support-page.tsx')),
  [paths.license]: onDemand('license-page', () => import('#src/features/marketing/legal/license-page.tsx')),
  [paths.privacy]: onDemand('privacy-page', () => import('#src/features/marketing/legal/privacy-page.tsx')),
  [paths.comingSoon]: onDemand('waitlist-page', () => import('#src/features/waitlist/waitlist-page.tsx')),
  [paths.download]: onDemand('chooser-page', () => import('#src/features/download/chooser-page.tsx')),
  [paths.downloadMac]: onDemand('mac-page', () => import('#src/features/download/mac-page.tsx')),
  [paths.downloadWindows]: onDemand('windows-page', () => import('#src/features/download/windows-page.tsx')),
  [paths.downloadLinux]: onDemand('linux-page', () => import('#src/features/download/linux-page.tsx')),
  [paths.downloadSuccess]: onDemand('success-page', () => import('#src/features/download/success-page.tsx')),
};

/** Rendered in the browser, inside the area that brings Mantine and the use cases. */
export const appRoutes: Record<string, OnDemand> = {
  [paths.signIn]: onDemand('sign-in-page', () => import('#src/features/auth/sign-in-page.tsx')),
  [paths.signUp]: onDemand('sign-up-page', () => import('#src/features/auth/sign-up-page.tsx')),
  [paths.forgotPassword]: onDemand('forgot-password-page', () => import('#src/features/auth/forgot-password-page.tsx')),
  [paths.authAction]: onDemand('auth-action-page', () => import('#src/features/auth/auth-action-page.tsx')),
  [paths.showAuthToken]: onDemand('token-page', () => import('#src/features/auth/hand-off/token-page.tsx')),
  [paths.handOff]: onDemand('hand-off-page', () => import('#src/features/auth/hand-off/hand-off-page.tsx')),
  [`${paths.purchase}/*`]: onDemand('purchase-page', () => import('#src/features/account/purchase/purchase-page.tsx')),
  [`${paths.profile}/*`]: onDemand('profile-area', () => import('#src/features/account/profile-area.tsx')),
};

export const appArea = onDemand('app-area', () => import('./app-area.tsx'));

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
