import type { ClientPorts } from '#ports/client/client-ports.ts';
import { notSignedIn } from '../auth/current-user.ts';
import { ACCOUNT_MESSAGES, failWith } from '../auth/messages.ts';

/** An ID token with its whole hour ahead of it, to paste into the desktop app. */
export const fetchFreshToken =
  ({ auth, log }: Pick<ClientPorts, 'auth' | 'log'>) =>
  async (): Promise<string> => {
    const token = await auth
      .getIdToken({ forceRefresh: true })
      .catch(failWith(log, 'Could not refresh the token.', ACCOUNT_MESSAGES));
    if (token === null) throw notSignedIn();
    return token;
  };
