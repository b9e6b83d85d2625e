/** The one call that a page of the profile makes from its head. Both backends answer it on the site's own origin. */
export const HEAD_START_CALL = 'getUserSubscriptions';
export const HEAD_START_PATH = `/api/${HEAD_START_CALL}`;

/** Where a browser's storage holds a session of the local backend. */
export const LOCAL_SESSION_KEY = 'cold-open.session';

/** A session as a backend left it in the browser's storage. It proves nothing until the server has taken its token. */
export interface StoredSession {
  uid: unknown;
  idToken: unknown;
  expiresAtMs: unknown;
  /** Fetches a new ID token, and stores nothing. */
  renew(signal: AbortSignal): Promise<unknown>;
}

export interface Reply {
  ok: boolean;
  status: number;
  text: string;
}

/** The request for the plan that a page's head made, before the page had any other script. */
export interface HeadStart {
  /** The balance as text, once the server has given it and while the same writer's session is stored. */
  balance: () => string | undefined;
  /** Calls back when the balance comes or goes. */
  subscribe: (listener: () => void) => () => void;
  /** The server's reply, once, and only to the writer for whom it was asked. `null` if there is none. */
  takeReply: (uid: string) => Promise<Reply | null>;
  /** The server's words, if it refused the session and said why. It may say so only once. */
  whySignedOut: Promise<string | undefined>;
  /** Forgets the balance and the reply. */
  end: () => void;
}

declare global {
  var headStart: HeadStart | undefined;
}

/** Reads `a.b.c` from parsed JSON. The page's head has no room for the schema library. */
export const pick = (json: unknown, ...path: string[]): unknown =>
  path.reduce<unknown>((value, key) => (value instanceof Object ? Reflect.get(value, key) : undefined), json);
