import { hash } from 'node:crypto';
import { readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { brotliCompress, constants, gzip } from 'node:zlib';
import { COMPRESSIBLE_CONTENT_TYPE_REGEX } from 'hono/compress';
import { getMimeType } from 'hono/utils/mime';

// The top quality saves a few percent more, and would hold up the first visit by seconds.
const BROTLI = { params: { [constants.BROTLI_PARAM_QUALITY]: 9 } };

/** No segment starts with a dot, so no path leaves the folder. */
const SAFE_PATH = /^(\/[\w@~-][\w@~.+-]*)+$/;

export interface SiteFile {
  type: string;
  etag: string;
  modifiedMs: number;
  bytes: Buffer;
  compressed: { br: Buffer; gzip: Buffer } | null;
}

async function load(file: string, modifiedMs: number): Promise<SiteFile> {
  const bytes = await readFile(file);
  const type = getMimeType(file) ?? 'application/octet-stream';
  const compressed = COMPRESSIBLE_CONTENT_TYPE_REGEX.test(type)
    ? { br: await promisify(brotliCompress)(bytes, BROTLI), gzip: await promisify(gzip)(bytes) }
    : null;
  return { type, etag: `W/"${hash('sha1', bytes, 'base64url')}"`, modifiedMs, bytes, compressed };
}

/** Finds a file of the built site by its URL path. Each is read and compressed once per build. */
export function siteFiles(siteDir: string): (path: string) => Promise<SiteFile | null> {
  const loaded = new Map<string, SiteFile>();
  return async (path) => {
    const file = join(siteDir, path);
    const found = SAFE_PATH.test(path) ? await stat(file).catch(() => null) : null;
    if (!found?.isFile()) return null;
    const known = loaded.get(path);
    const current = known?.modifiedMs === found.mtimeMs ? known : await load(file, found.mtimeMs);
    loaded.set(path, current);
    return current;
  };
}
