import type { AuthPort, AuthUser } from '#ports/client/auth.ts';
import { AppError } from '#ports/errors.ts';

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
