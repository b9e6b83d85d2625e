import * as v from 'valibot';
import { reasonOf } from '#adapters/node/file-host.ts';
import { BUILD_PATHS } from '#ports/client/download.ts';
import { ReleaseList } from '#ports/release-feed.ts';
import { OWN_DOWNLOAD_BASE, RELEASE_LIST_PATH } from '#ports/release-paths.ts';
import { placeholderSettings } from '#ports/settings.ts';
import { attempt, type Check } from './check.ts';
import { isPlaceholder, type Target } from './target.ts';

const SUBJECT = 'The download links';
const PATIENCE_MS = 30_000;

async function get(url: string, headers: Record<string, string> = {}): Promise<Response> {
  const response = await fetch(url, { headers, signal: AbortSignal.timeout(PATIENCE_MS) }).catch((error: unknown) => {
    throw new Error(reasonOf(error));
  });
  if (response.ok) return response;
  await response.body?.cancel();
  throw new Error(`${response.url.split('?')[0]} answers ${response.status}`);
}

/** Asks for the second byte: that is not counted as a download, and signed links often refuse HEAD. */
async function followLink(url: string): Promise<void> {
  const { headers, body } = await get(url, { range: 'bytes=1-1' });
  await body?.cancel();
  if (headers.get('content-type')?.startsWith('text/html')) throw new Error('it leads to a page, not to an installer');
}

const checkLinks = (base: string, fix: string): Promise<Check[]> =>
  Promise.all(
    Object.values(BUILD_PATHS).map((path) =>
      attempt(`Download ${base}/${path}`, fix, () => followLink(`${base}/${path}`)),
    ),
  );

async function checkOwnLinks(site: string): Promise<Check[]> {
  let released = false;
  const list = await attempt(`The list of releases at ${site}`, 'Deploy the site, and check its host.', async () => {
    released = v.parse(ReleaseList, await (await get(site + RELEASE_LIST_PATH)).json()).current !== null;
  });
  if (list.miss) return [list];
  if (released) return checkLinks(site + OWN_DOWNLOAD_BASE, 'Put the file back, or publish a version with this build.');
  const note =
    'No version has been released, so writers can download nothing. Run: cold-open release publish <version> <folder>';
  return [{ subject: SUBJECT, miss: null, note }];
}

/** Follows each build's link to its installer, as a writer's browser would. */
export async function checkDownloads(target: Target, site?: string): Promise<Check[]> {
  const { settings, name } = target;
  const isOwn = settings.downloadBase === OWN_DOWNLOAD_BASE;
  const unset = isOwn ? !site && isPlaceholder(target, 'host') : placeholderSettings(settings).includes('downloadBase');
  if (unset) {
    return [{ subject: SUBJECT, miss: null, note: `Set ${isOwn ? `${name}.host` : 'downloadBase'} in settings.json.` }];
  }
  if (isOwn) return checkOwnLinks(site ?? `https://${settings[name].host}`);
  return checkLinks(settings.downloadBase, 'Put the installer there, or correct downloadBase in settings.json.');
}
