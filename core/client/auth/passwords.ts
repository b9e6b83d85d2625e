import { normalizeEmail } from '#core/domain/email.ts';
import { DEFAULT_PASSWORD_POLICY } from '#core/domain/password.ts';
import type { AuthPort, PasswordPolicy } from '#ports/client/auth.ts';
import type { ClientPorts } from '#ports/client/client-ports.ts';
import { AppError } from '#ports/errors.ts';
import { failWith } from '../failure.ts';
import { makeSure, unlessRefused } from '../lost-answers.ts';
import { currentUser, signOut } from './current-user.ts';
import { accountMessage } from './messages.ts';

type Ports = Pick<ClientPorts, 'auth' | 'log'>;

export interface NewPassword {
  password: string;
  confirmation: string;
}

export function confirmedPassword({ password, confirmation }: NewPassword): string {
  if (password !== confirmation) throw new AppError('invalid-argument', 'Passwords do not match.');
  return password;
}

export const fetchPasswordPolicy =
  ({ auth }: Ports) =>
  (): Promise<PasswordPolicy> =>
    auth.fetchPasswordPolicy().catch(() => DEFAULT_PASSWORD_POLICY);

/** Answers alike for known and unknown addresses. */
export const sendPasswordReset =
  ({ auth, log }: Ports) =>
  (email: string): Promise<void> =>
    auth.sendPasswordReset(normalizeEmail(email)).catch(failWith(log, 'Could not send a reset link.', accountMessage));

/** Returns the address whose password the code resets. */
export const checkResetCode =
  ({ auth, log }: Ports) =>
  (code: string): Promise<string> =>
    auth.checkResetCode(code).catch(failWith(log, 'Could not check a reset link.', accountMessage));

/** A link that is used up may have been used elsewhere, so only the new password shows that this reset was made. */
async function findReset(auth: AuthPort, code: string, email: string, password: string) {
  if (await unlessRefused(auth.checkResetCode(code), 'auth/invalid-action-code')) return null;
  const user = await currentUser(auth);
  if (user && user.email !== email) throw new AppError('aborted', 'Signing in would end another account’s session.');
  return unlessRefused(auth.signInWithPassword(email, password), 'auth/invalid-credential');
}

export const resetPassword =
  ({ auth, log }: Ports) =>
  async (code: string, newPassword: NewPassword): Promise<void> => {
    const password = confirmedPassword(newPassword);
    const email = await checkResetCode({ auth, log })(code);
    await makeSure<unknown>({
      act: () => auth.resetPassword(code, password),
      findOut: () => findReset(auth, code, email, password),
      whether: 'your password was changed',
      advice: 'If the link then counts as used, sign in with the new password.',
    }).catch(failWith(log, 'Could not reset a password.', accountMessage));
    // The reset has revoked the account's sessions. This one would otherwise look alive until its next request.
    if ((await currentUser(auth))?.email === email) await signOut({ auth, log })();
  };
