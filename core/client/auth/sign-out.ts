import type { BillingPort } from '#ports/client/billing.ts';
import type { ClientPorts } from '#ports/client/client-ports.ts';
import { hasCode } from '#ports/errors.ts';
import { currentUser } from './current-user.ts';
import { logFailure } from './log-failure.ts';

export const signOut =
  ({ auth, log }: Pick<ClientPorts, 'auth' | 'log'>) =>
  (): Promise<void> =>
    auth.signOut().catch(logFailure(log, 'Sign-out failed.'));

/** The same functions, but a session that the server no longer accepts ends here too. */
export function signingOutWhenRefused({ auth, billing, log }: ClientPorts): BillingPort {
  return {
    async call(name, request) {
      const caller = currentUser(auth);
      try {
        return await billing.call(name, request);
      } catch (error) {
        // A slow refusal must not sign out whoever has signed in since.
        if (hasCode(error, 'unauthenticated') && (await caller)?.uid === (await currentUser(auth))?.uid) {
          await signOut({ auth, log })();
        }
        throw error;
      }
    },
  };
}
