import type { Context } from 'hono';
import * as v from 'valibot';
import { errorToWire, httpStatusOf } from '#adapters/protocol/callable-protocol.ts';
import { MAX_REQUEST_BYTES } from '#ports/callables.ts';
import { AppError } from '#ports/errors.ts';
import { SECURITY_HEADERS } from './security-headers.ts';

const invalid = (message: string) => new AppError('invalid-argument', message);
const tooLarge = () => invalid(`A request may be ${MAX_REQUEST_BYTES / 1000} kB at most.`);

async function readChunked(body: ReadableStream<Uint8Array> | null): Promise<string> {
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of body?.values({ preventCancel: true }) ?? []) {
    bytes += chunk.length;
    if (bytes > MAX_REQUEST_BYTES) throw tooLarge();
    chunks.push(chunk);
  }
  return Buffer.concat(chunks).toString();
}

// Hono's `bodyLimit` builds a web stream for every request, which costs more than a spend does.
export async function readBody({ req }: Context): Promise<string> {
  const declaredBytes = req.header('content-length');
  if (Number(declaredBytes) > MAX_REQUEST_BYTES) throw tooLarge();
  return (declaredBytes === undefined ? readChunked(req.raw.body) : req.text()).catch((error: unknown) => {
    throw error instanceof AppError ? error : new AppError('cancelled', 'The request was cut off.');
  });
}

export async function readJson(context: Context): Promise<unknown> {
  if (!/^application\/json\s*(;|$)/i.test(context.req.header('content-type') ?? '')) {
    throw invalid('Send the request as application/json.');
  }
  const text = await readBody(context);
  try {
    return JSON.parse(text);
  } catch {
    throw invalid('The request is not valid JSON.');
  }
}

export function parseRequest<T>(schema: v.GenericSchema<unknown, T>, input: unknown): T {
  const result = v.safeParse(schema, input);
  if (result.success) return result.output;
  throw invalid(result.issues[0].message);
}

const Envelope = v.strictObject({ data: v.unknown() }, 'Expected an object with the one field "data".');

export const readData = async (context: Context): Promise<unknown> =>
  parseRequest(Envelope, await readJson(context)).data;

export function bearerToken({ req }: Context): string | null {
  const header = req.header('authorization');
  if (header === undefined) return null;
  const token = /^Bearer +(\S+)$/i.exec(header)?.[1];
  if (!token) throw new AppError('unauthenticated', 'Expected a bearer token.');
  return token;
}

const JSON_HEADERS = {
  'content-type': 'application/json; charset=utf-8',
  'cache-control': 'no-store',
  ...SECURITY_HEADERS,
};

export const json = (body: unknown, status = 200): Response =>
  new Response(JSON.stringify(body), { status, headers: { ...JSON_HEADERS } });

export const errorResponse = (error: AppError): Response => json({ error: errorToWire(error) }, httpStatusOf(error));
