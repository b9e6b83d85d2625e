import { promisify } from 'node:util';
import { brotliCompress, constants, gzip } from 'node:zlib';
import type { MiddlewareHandler } from 'hono';
import { COMPRESSIBLE_CONTENT_TYPE_REGEX } from 'hono/compress';
import { parseAccept } from 'hono/utils/accept';

// The top quality saves a few percent more, and would hold up the first visit by seconds.
const BROTLI = { params: { [constants.BROTLI_PARAM_QUALITY]: 9 } };

const ENCODERS = [
  { name: 'br', encode: (bytes: ArrayBuffer) => promisify(brotliCompress)(bytes, BROTLI) },
  { name: 'gzip', encode: (bytes: ArrayBuffer) => promisify(gzip)(bytes) },
];

/** Compresses each response once per ETag. Hono's own middleware has no Brotli, which Firebase Hosting sends. */
export function compression(): MiddlewareHandler {
  const compressed = new Map<string, Buffer>();

  return async (context, next) => {
    await next();
    const { status, headers } = context.res;
    const accepted = parseAccept(context.req.header('accept-encoding') ?? '');
    const encoder = ENCODERS.find(({ name }) => accepted.some(({ type, q }) => type === name && q > 0));
    const etag = headers.get('etag');
    const isCompressible = COMPRESSIBLE_CONTENT_TYPE_REGEX.test(headers.get('content-type') ?? '');
    if (status !== 200 || !encoder || !etag || !isCompressible) return;

    const key = `${encoder.name} ${etag}`;
    const original = await context.res.arrayBuffer();
    const bytes = compressed.get(key) ?? (await encoder.encode(original));
    compressed.set(key, bytes);
    context.res = new Response(new Uint8Array(bytes), { headers });
    context.res.headers.set('content-encoding', encoder.name);
    context.res.headers.set('content-length', String(bytes.length));
  };
}
