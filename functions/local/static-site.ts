import { Hono, type Context } from 'hono';
import { parseAccept } from 'hono/utils/accept';
import { contentSecurityPolicy, SECURITY_HEADERS } from './security-headers.ts';
import { siteFiles, type SiteFile } from './site-files.ts';

const ENCODINGS = ['br', 'gzip'] as const;

const isHashed = (path: string) => path.startsWith('/assets/');

/** Without `.html`, `index` or a last slash, and with one first slash, so that it cannot name another host. */
const cleanPath = (path: string) =>
  `/${path
    .replace(/(\/index)?\.html$/, '')
    .split('/')
    .filter(Boolean)
    .join('/')}`;

function respond({ req }: Context, file: SiteFile, usesStripe: boolean): Response {
  const headers = new Headers({
    ...SECURITY_HEADERS,
    'content-type': file.type,
    'cache-control': isHashed(req.path) ? 'public, max-age=31536000, immutable' : 'no-cache',
    etag: file.etag,
    vary: 'accept-encoding',
  });
  if (file.type.startsWith('text/html')) {
    headers.set('content-security-policy', contentSecurityPolicy(file.bytes.toString(), usesStripe));
  }
  if (req.header('if-none-match')?.includes(file.etag)) return new Response(null, { status: 304, headers });

  const accepted = parseAccept(req.header('accept-encoding') ?? '');
  const encoding = ENCODINGS.find((name) => accepted.some(({ type, q }) => type === name && q > 0));
  const compressed = encoding && file.compressed?.[encoding];
  if (compressed) headers.set('content-encoding', encoding);
  return new Response(new Uint8Array(compressed ?? file.bytes), { headers });
}

/** Serves the built site as Firebase Hosting does. */
export function staticSite(siteDir: string, usesStripe: boolean): Hono {
  const find = siteFiles(siteDir);

  return new Hono().get('*', async (context) => {
    const { pathname, search } = new URL(context.req.url);
    const path = cleanPath(pathname);
    if (path !== pathname) return context.redirect(path + search, 301);

    const file = (await find(path)) ?? (await find(path === '/' ? '/index.html' : `${path}.html`));
    if (file) return respond(context, file, usesStripe);

    // A page in place of a missing script or image would only hide the fault.
    if (/^\/(assets|social)\//.test(path)) return context.text('Not found', 404, SECURITY_HEADERS);

    const shell = await find('/shell.html');
    return shell
      ? respond(context, shell, usesStripe)
      : context.text('The site has not been built. Run npm start.', 503);
  });
}
