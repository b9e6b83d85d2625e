import type { BillingPort } from '#ports/client/billing.ts';
import type { ClientPorts } from '#ports/client/client-ports.ts';
import { hasCode } from '#ports/errors.ts';
import { currentUser } from './current-user.ts';
import { logFailure } from './log-failure.ts';

export const signOut =
  ({ auth, log }: Pick<ClientPorts, 'auth' | 'log'>) =>
  (): Promise<void> =>
    auth.signOut().catch(logFailure(log, 'Sign-out failed.'));

/** Wraps `billing`, so that an `unauthenticated` answer from the server also signs the user out on this device. */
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
