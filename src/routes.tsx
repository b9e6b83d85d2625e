import { matchPath, Navigate, Route, Routes, useLocation } from 'react-router-dom';
import { paths } from '#core/domain/paths.ts';
import { onDemand, type OnDemand } from './shell/on-demand.tsx';
import { Shell } from './shell/shell.tsx';

/** Prerendered, and free of Mantine and of any backend. */
export const publicRoutes: Record<string, OnDemand> = {
  [paths.home]: onDemand('home-page', () => import('./features/home/home-page.tsx')),
};

/** Rendered in the browser, inside the area that brings Mantine and the use cases. */
export const appRoutes: Record<string, OnDemand> = {};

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
