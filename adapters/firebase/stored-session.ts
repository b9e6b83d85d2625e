import { pick, type StoredSession } from '#ports/client/head-start.ts';

/** Reads what `browserLocalPersistence` keeps, without the SDK. A browser test fails if an SDK keeps it otherwise. */
const storedUser = (apiKey: string): unknown =>
  JSON.parse(localStorage.getItem(`firebase:authUser:${apiKey}:[DEFAULT]`) ?? 'null');

/** Blocked or unreadable storage holds nobody. */
export function storedUid(apiKey: string): unknown {
  try {
    return pick(storedUser(apiKey), 'uid');
  } catch {
    return undefined;
  }
}

export function storedFirebaseSession(apiKey: string, tokenService: string): StoredSession {
  const user = storedUser(apiKey);
  const stored = (name: string) => pick(user, 'stsTokenManager', name);
  return {
    uid: pick(user, 'uid'),
    idToken: stored('accessToken'),
    expiresAtMs: stored('expirationTime'),
    async renew(signal) {
      // A form needs no preflight.
      const body = new URLSearchParams({ grant_type: 'refresh_token', refresh_token: String(stored('refreshToken')) });
      const response = await fetch(`${tokenService}/v1/token?key=${apiKey}`, { method: 'POST', body, signal });
      return pick(await response.json(), 'id_token');
    },
  };
}
