import { normalizeEmail } from '#core/domain/email.ts';
import type { SocialProvider } from '#ports/client/auth.ts';
import type { ClientPorts } from '#ports/client/client-ports.ts';
import { hasCode } from '#ports/errors.ts';
import { isDismissedPopup, popupMessage, signInMessage } from './auth/messages.ts';
import { failWith, logFailure } from './failure.ts';

/**
 * `getUserSubscriptions` opens a new account, starts its trial, and shows the server a new name or sign-in method.
 * If this call fails, the next one opens the account, and the next sign-in does the rest.
 */
export async function openAccount({
  billing,
  log,
  timeZone,
}: Pick<ClientPorts, 'billing' | 'log' | 'timeZone'>): Promise<void> {
  await billing
    .call('getUserSubscriptions', { timeZone: timeZone(), userChanged: true })
    .catch(logFailure(log, 'Could not open the account.'));
}

export const signInWithPassword =
  ({ auth, billing, log, timeZone }: ClientPorts) =>
  async (email: string, password: string): Promise<void> => {
    const [address, asTyped] = [normalizeEmail(email), email.trim().toLowerCase()];
    await auth
      .signInWithPassword(address, password)
      // Firebase can hold an address with its domain in Unicode, and finds it by that spelling only.
      .catch((error: unknown) => {
        if (asTyped === address || !hasCode(error, 'auth/invalid-credential')) throw error;
        return auth.signInWithPassword(asTyped, password);
      })
      .catch(failWith(log, 'Sign-in by e-mail failed.', signInMessage));
    void openAccount({ billing, log, timeZone });
  };

/** Opens a popup, so call it within the click. A popup that the user closes is no failure. */
export const signInWithProvider =
  ({ auth, billing, log, timeZone }: ClientPorts) =>
  async (provider: SocialProvider): Promise<void> => {
    try {
      await auth.signInWithProvider(provider);
    } catch (error) {
      if (isDismissedPopup(error)) return log.info('The popup closed before authentication finished.', { provider });
      const what = hasCode(error, 'auth/account-exists-with-different-credential')
        ? 'An account already exists with the same e-mail but different credentials.'
        : `Sign-in with ${provider} failed.`;
      return failWith(log, what, popupMessage)(error);
    }
    void openAccount({ billing, log, timeZone });
  };
