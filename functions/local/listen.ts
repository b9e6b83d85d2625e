import type { Context } from 'hono';
import * as v from 'valibot';
import { errorToWire, HEARTBEAT_MS } from '#adapters/protocol/callable-protocol.ts';
import type { ClientDocuments } from '#core/server/client-documents.ts';
import { AppError, hasCode } from '#ports/errors.ts';
import { bearerToken, parseRequest, readData } from './requests.ts';

const MAX_LISTENERS = 100;
const MAX_UNREAD_EVENTS = 1000;

const PROBLEM = `Expected 1 to ${MAX_LISTENERS} "requests", and optionally "hold".`;
const Listening = v.strictObject(
  {
    requests: v.pipe(v.array(v.unknown(), PROBLEM), v.minLength(1, PROBLEM), v.maxLength(MAX_LISTENERS, PROBLEM)),
    /** With `false` the stream ends once every request has its first answer. */
    hold: v.optional(v.boolean(PROBLEM), true),
  },
  PROBLEM,
);

/** Answers several document reads, and then their changes, as one stream of server-sent events. */
export async function listen(context: Context, documents: ClientDocuments, stopping: AbortSignal): Promise<Response> {
  const idToken = bearerToken(context);
  const refuseEndedSession = () => documents.actorOf(idToken);
  await refuseEndedSession();
  const { requests, hold } = parseRequest(Listening, await readData(context));

  const unanswered = new Set(requests.keys());
  const cleanUps: (() => void)[] = [];
  const release = () => cleanUps.splice(0).forEach((cleanUp) => cleanUp());

  function start(stream: ReadableStreamDefaultController<Uint8Array>) {
    // Ending is always safe: the client connects again, with a new token if need be, and gets the present state.
    function end() {
      if (cleanUps.length > 0) stream.close();
      release();
    }

    function send(event: string) {
      stream.enqueue(Buffer.from(`${event}\n\n`));
      if ((stream.desiredSize ?? 0) < -MAX_UNREAD_EVENTS) end();
    }

    function report(index: number, outcome: object) {
      send(`data: ${JSON.stringify({ index, ...outcome })}`);
      unanswered.delete(index);
      if (!hold && unanswered.size === 0) end();
    }

    const heartbeat = setInterval(() => {
      send(':');
      refuseEndedSession().catch(end);
    }, HEARTBEAT_MS);
    stopping.addEventListener('abort', end);
    cleanUps.push(
      () => clearInterval(heartbeat),
      () => stopping.removeEventListener('abort', end),
      ...requests.map((request, index) =>
        documents.listen(idToken, request, {
          next: (result) => report(index, { result }),
          error(error) {
            if (hasCode(error, 'unauthenticated')) return end();
            const shown = error instanceof AppError ? error : new AppError('internal', 'A document could not be read.');
            report(index, { error: errorToWire(shown) });
          },
        }),
      ),
    );
    if (stopping.aborted || context.req.raw.signal.aborted) end();
  }

  const headers = { 'content-type': 'text/event-stream', 'cache-control': 'no-store' };
  return new Response(new ReadableStream({ start, cancel: release }), { headers });
}
