import type { ClientAdapters, ClientPorts } from '#ports/client/client-ports.ts';
import type { FunctionsPort } from '#ports/client/functions.ts';
import { AppError, hasCode, hasReason, messageOf } from '#ports/errors.ts';
import { currentUser, signOut } from './auth/current-user.ts';

function createNotice(): ClientPorts['signOutNotice'] {
  const listeners = new Set<() => void>();
  let notice: string | null = null;
  return {
    get: () => notice,
    set(next) {
      notice = next;
      for (const listener of listeners) listener();
    },
    subscribe(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
  };
}

const explainsSignOut = (error: unknown) => hasReason(error, 'methods-removed', 'account-deleted');

/**
 * Wraps `functions`, so that an `unauthenticated` answer from the server also signs the user out on this device. A token
 * may only have expired unnoticed, as when the clock was set back, so the call is first repeated with a fresh one.
 */
function signingOutWhenRefused(
  { auth, functions, log }: ClientAdapters,
  notice: ClientPorts['signOutNotice'],
): FunctionsPort {
  /** Resolves to whether there is a new token. Being offline rejects, since it proves nothing about the session. */
  const refresh = () =>
    auth.getIdToken({ forceRefresh: true }).then(Boolean, (error: unknown) => {
      if (hasCode(error, 'auth/network-request-failed')) throw new AppError('unavailable', error.message);
      return false;
    });

  async function guarded<Result>(send: () => Promise<Result>): Promise<Result> {
    const caller = currentUser(auth);
    // A slow refusal must not touch whoever has signed in since.
    const refusesPresentUser = async (error: unknown) =>
      hasCode(error, 'unauthenticated') && (await caller)?.uid === (await currentUser(auth))?.uid;
    try {
      const result = await send().catch(async (error: unknown) => {
        if (explainsSignOut(error)) throw error;
        const mayRepeat = (await refusesPresentUser(error)) && (await refresh()) && (await refusesPresentUser(error));
        if (!mayRepeat) throw error;
        return send();
      });
      notice.set(null);
      return result;
    } catch (error) {
      if (explainsSignOut(error)) notice.set(messageOf(error));
      if (await refusesPresentUser(error)) await signOut({ auth, log })();
      throw error;
    }
  }

  return {
    call: (name, request) => guarded(() => functions.call(name, request)),
    callAt: (path, request) => guarded(() => functions.callAt(path, request)),
  };
}

/** Gives each purpose its own port. One adapter carries the calls of them all. */
export function clientPorts(adapters: ClientAdapters): ClientPorts {
  const { auth, documents, log, timeZone } = adapters;
  const signOutNotice = createNotice();
  const server = signingOutWhenRefused(adapters, signOutNotice);
  const byPurpose = { billing: server, credits: server, sessions: server, account: server, devices: server };
  return { auth, documents, log, timeZone, signOutNotice, ...byPurpose, admin: server };
}
