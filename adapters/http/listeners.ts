import * as v from 'valibot';
import { errorFromWire, HEARTBEAT_MS, WireError } from '#adapters/protocol/callable-protocol.ts';
import type { DocumentChannel } from '#adapters/protocol/document-client.ts';
import type { AuthPort } from '#ports/client/auth.ts';
import type { Observer, Unsubscribe } from '#ports/client/observer.ts';
import type { Fields } from '#ports/collections.ts';
import { HTTP_STATUS } from '#ports/errors.ts';
import { postRequest, tokenOrNobody } from './callables.ts';
import { readEvents } from './event-stream.ts';

const RECONNECT_MS = 1000;
const SILENCE_LIMIT_MS = 4 * HEARTBEAT_MS;

const Report = v.nullable(
  v.object({ index: v.number(), result: v.optional(v.unknown()), error: v.optional(WireError) }),
);

/** Runs `connect`, telling it whether it may hold its connection open or has to poll. */
export type ConnectionBudget = (connect: (mayHold: boolean) => Promise<void>) => Promise<void>;

interface Listener {
  request: Fields;
  observer: Observer<unknown>;
}

const pause = (ms: number, signal: AbortSignal) =>
  new Promise<void>((resolve) => {
    const finish = () => {
      clearTimeout(timer);
      signal.removeEventListener('abort', finish);
      resolve();
    };
    const timer = setTimeout(finish, signal.aborted ? 0 : ms);
    signal.addEventListener('abort', finish);
  });

/** Serves all of a client's listeners over one connection, which it opens anew when they or the user change. */
export function sharedListening(url: string, auth: AuthPort, budget: ConnectionBudget): DocumentChannel['listen'] {
  const listeners = new Set<Listener>();
  let current = new AbortController();
  let stopWatchingUser: Unsubscribe | null = null;

  function deliver(listener: Listener, { result, error }: NonNullable<v.InferOutput<typeof Report>>) {
    if (!listeners.has(listener)) return;
    if (!error) return listener.observer.next(result);
    remove(listener);
    listener.observer.error(errorFromWire(error, HTTP_STATUS.internal));
  }

  async function connect(hold: boolean, replaced: AbortSignal) {
    const idToken = await tokenOrNobody(() => auth.getIdToken());
    const served = [...listeners];
    const silence = new AbortController();
    const signal = AbortSignal.any([replaced, silence.signal]);
    const startWatchdog = () => setTimeout(() => silence.abort(), SILENCE_LIMIT_MS);
    let watchdog = startWatchdog();
    try {
      const data = { requests: served.map(({ request }) => request), hold };
      const response = await fetch(url, { ...postRequest(data, idToken), signal });
      // The token was revoked or has expired. Refreshing it either signs out or brings a new one.
      if (response.status === HTTP_STATUS.unauthenticated) await auth.getIdToken({ forceRefresh: true });
      if (!response.ok || !response.body) return;
      for await (const event of readEvents(response.body)) {
        clearTimeout(watchdog);
        watchdog = startWatchdog();
        const report = v.parse(Report, event);
        const listener = report && served[report.index];
        // Delivered outside this loop, so that an observer's own error is not taken for a dropped connection.
        if (listener) queueMicrotask(() => replaced.aborted || deliver(listener, report));
      }
    } finally {
      clearTimeout(watchdog);
      silence.abort();
    }
  }

  async function stayConnected(replaced: AbortSignal) {
    // Listeners that start together share their first connection.
    await pause(0, replaced);
    while (!replaced.aborted) {
      // A dropped connection is no error: the next one brings the present state.
      await budget((mayHold) => connect(mayHold, replaced)).catch(() => {});
      await pause(RECONNECT_MS, replaced);
    }
  }

  function restart() {
    current.abort();
    current = new AbortController();
    if (listeners.size > 0) void stayConnected(current.signal);
  }

  function remove(listener: Listener) {
    if (!listeners.delete(listener) || listeners.size > 0) return;
    stopWatchingUser?.();
    stopWatchingUser = null;
    restart();
  }

  return (request, observer) => {
    const listener = { request, observer };
    listeners.add(listener);
    stopWatchingUser ??= auth.watchUser(restart);
    restart();
    return () => remove(listener);
  };
}
