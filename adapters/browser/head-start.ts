import { HEAD_START_PATH, pick, type HeadStart, type Reply, type StoredSession } from '#ports/client/head-start.ts';

/** A token with less life than this is renewed first. */
const MARGIN_MS = 30_000;
/** After this the ordinary call is made instead. */
const TIMEOUT_MS = 15_000;
/** An older answer is not one that the server has just given. */
const FRESH_MS = 60_000;

async function askForPlan(session: StoredSession, timeZone: () => string): Promise<Reply | null> {
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  const token = Number(session.expiresAtMs) > Date.now() + MARGIN_MS ? session.idToken : await session.renew(signal);
  if (typeof token !== 'string') return null;
  const response = await fetch(HEAD_START_PATH, {
    method: 'POST',
    headers: { 'content-type': 'application/json', authorization: `Bearer ${token}` },
    body: JSON.stringify({ data: { timeZone: timeZone() } }),
    signal,
  });
  return { ok: response.ok, status: response.status, text: await response.text() };
}

function explanationIn(reply: Reply | null): string | undefined {
  const error = reply?.status === 401 && pick(JSON.parse(reply.text), 'error');
  return pick(error, 'details', 'reason') ? String(pick(error, 'message')) : undefined;
}

/** Asks for the plan of whoever's session is stored. Blocked or unreadable storage counts as nobody's. */
export function beginHeadStart(readSession: () => StoredSession, timeZone: () => string): HeadStart | undefined {
  function stored(): StoredSession | undefined {
    try {
      return readSession();
    } catch {
      return undefined;
    }
  }
  const session = stored();
  if (!session?.uid) return undefined;

  const listeners = new Set<() => void>();
  const notify = () => listeners.forEach((listener) => listener());
  let balance: string | undefined;
  let ended = false;
  let taken = false;
  // Read each time, since a tab gets no event for its own sign-out.
  const holds = () => !(ended ||= stored()?.uid !== session.uid);

  function end() {
    ended = true;
    notify();
  }

  function note(reply: Reply | null) {
    const result = reply?.ok && pick(JSON.parse(reply.text), 'result');
    if (pick(result, 'uid') === session?.uid) {
      balance = Number(pick(result, 'creditSummary', 'totalAvailable')).toLocaleString('en-US');
    }
    return reply;
  }

  const reply = askForPlan(session, timeZone)
    .then(note)
    .catch(() => null)
    .finally(notify);
  addEventListener('storage', notify);
  // A page in the back-forward cache misses storage events.
  addEventListener('pagehide', end);
  setTimeout(end, FRESH_MS);

  return {
    balance: () => (holds() ? balance : undefined),
    subscribe(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
    async takeReply(uid) {
      if (taken || uid !== session.uid || !holds()) return null;
      taken = true;
      return reply;
    },
    whySignedOut: reply.then(explanationIn).catch(() => undefined),
    end,
  };
}
