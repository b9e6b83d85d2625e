import type { ReactNode } from 'react';
import { renderToStaticMarkup } from 'react-dom/server';
import { prerender } from 'react-dom/static';
import { StaticRouter } from 'react-router-dom';
import { paths } from '#core/domain/paths.ts';
import { appArea, appRoutes, publicRoutes, SiteRoutes } from './app/routes.tsx';
import { brand, settings } from './settings.ts';
import { canonicalUrl, metaOf } from './app/page-meta.ts';
import { Shell } from './app/shell/shell.tsx';
import { Stalled } from './app/shell/stalled.tsx';

export interface RenderedPage {
  file: string;
  /** The path whose page the body holds. Empty for a bare shell. */
  prerendered: string;
  head: string;
  body: string;
  /** The chunks that the page needs beside the entry. */
  chunks: string[];
}

export interface RenderedSite {
  pages: RenderedPage[];
  files: Record<string, string>;
}

const ORIGIN = `https://${settings.production.host}`;
/** What every page in a bare shell goes on to ask for. Named up front, it all loads side by side. */
const APP_CHUNKS = [appArea.chunk, 'root'];
/** People share these, so each gets a shell with its own head. */
const SHARED_APP_PATHS: string[] = [paths.signIn, paths.signUp, paths.forgotPassword];

function Head({ path }: { path: string | null }) {
  const { title, description, indexed, card } = metaOf(path ?? '');
  return (
    <>
      <title>{title}</title>
      <meta name="description" content={description} />
      {!indexed && <meta name="robots" content="noindex" />}
      {path && <link rel="canonical" href={canonicalUrl(ORIGIN, path)} />}
      {path && <meta property="og:url" content={canonicalUrl(ORIGIN, path)} />}
      <meta property="og:type" content="website" />
      <meta property="og:site_name" content={brand.suiteName} />
      <meta property="og:title" content={title} />
      <meta property="og:description" content={description} />
      <meta property="og:image" content={`${ORIGIN}/social/${card}.png`} />
      <meta name="twitter:card" content="summary_large_image" />
    </>
  );
}

async function toHtml(path: string, content: ReactNode): Promise<string> {
  const errors: unknown[] = [];
  const { prelude } = await prerender(<StaticRouter location={path}>{content}</StaticRouter>, {
    // Otherwise React hides large content until a script reveals it.
    progressiveChunkSize: Infinity,
    onError: (error) => void errors.push(error),
  });
  if (errors.length > 0) throw new Error(`${path} cannot be prerendered: ${String(errors[0])}`, { cause: errors[0] });
  return new Response(prelude).text();
}

const fileOf = (path: string): string => (path === paths.home ? 'index.html' : `${path.slice(1)}.html`);
const headOf = (path: string | null): string => renderToStaticMarkup(<Head path={path} />);

function sitemap(): string {
  const urls = Object.values(paths)
    .filter((path) => metaOf(path).indexed)
    .map((path) => `  <url><loc>${canonicalUrl(ORIGIN, path)}</loc></url>\n`);
  return `<?xml version="1.0" encoding="UTF-8"?>\n<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">\n${urls.join('')}</urlset>\n`;
}

/** Runs in Node during the build. */
export async function renderSite(): Promise<RenderedSite> {
  const emptyShell = (
    <Shell>
      <Stalled />
    </Shell>
  );
  const shell = { prerendered: '', body: await toHtml(paths.profile, emptyShell) };
  const pages: RenderedPage[] = [{ ...shell, file: 'shell.html', head: headOf(null), chunks: APP_CHUNKS }];

  for (const [path, { chunk, preload }] of Object.entries(publicRoutes)) {
    await preload();
    const body = await toHtml(path, <SiteRoutes />);
    pages.push({ file: fileOf(path), prerendered: path, head: headOf(path), body, chunks: [chunk] });
  }
  for (const [path, { chunk }] of Object.entries(appRoutes).filter(([path]) => SHARED_APP_PATHS.includes(path))) {
    pages.push({ ...shell, file: fileOf(path), head: headOf(path), chunks: [...APP_CHUNKS, chunk] });
  }

  // Nothing is disallowed: a crawler has to fetch an account page to see its `noindex`.
  const robots = `User-agent: *\nAllow: /\n\nSitemap: ${ORIGIN}/sitemap.xml\n`;
  return { pages, files: { 'sitemap.xml': sitemap(), 'robots.txt': robots } };
}
