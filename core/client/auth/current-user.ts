import type { AuthPort, AuthUser } from '#ports/client/auth.ts';
import type { ClientPorts } from '#ports/client/client-ports.ts';
import { AppError } from '#ports/errors.ts';
import { failWith, logFailure } from '../failure.ts';
import { accountMessage } from './messages.ts';

/** Waits for a stored session to be restored. */
export async function currentUser(auth: AuthPort): Promise<AuthUser | null> {
  let stop = () => {};
  const user = await new Promise<AuthUser | null>((resolve) => {
    stop = auth.watchUser(resolve);
  });
  stop();
  return user;
}

export const notSignedIn = () => new AppError('unauthenticated', 'You are not signed in.');

export async function requireUser(auth: AuthPort): Promise<AuthUser> {
  const user = await currentUser(auth);
  if (!user) throw notSignedIn();
  return user;
}

/** Reports whose credentials this device holds, ahead of the session. Use it to fetch early, never to show anything. */
export const watchCredentials =
  ({ auth }: { auth: AuthPort }): AuthPort['watchUser'] =>
  (listener) =>
    auth.watchUser(listener);

/** An ID token with its whole hour ahead of it, to paste into the desktop app. */
export const fetchFreshToken =
  ({ auth, log }: Pick<ClientPorts, 'auth' | 'log'>) =>
  async (): Promise<string> => {
    const token = await auth
      .getIdToken({ forceRefresh: true })
      .catch(failWith(log, 'Could not refresh the token.', accountMessage));
    if (token === null) throw notSignedIn();
    return token;
  };

export const signOut =
  ({ auth, log }: Pick<ClientPorts, 'auth' | 'log'>) =>
  (): Promise<void> =>
    auth.signOut().catch(logFailure(log, 'Sign-out failed.'));
