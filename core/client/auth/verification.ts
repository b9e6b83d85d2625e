import type { PortsFor } from '#ports/client/client-ports.ts';
import { currentUser } from './current-user.ts';
import { logFailure } from './log-failure.ts';
import { ACCOUNT_MESSAGES, failWith } from './messages.ts';
import { openAccount } from './sign-in.ts';

export const sendVerificationMail =
  ({ auth, log }: PortsFor<'billing'>) =>
  (): Promise<void> =>
    auth.sendVerificationMail().catch(failWith(log, 'Could not send the verification mail.', ACCOUNT_MESSAGES));

/** Learns of a verification made in another tab or on another device, and then starts the trial. */
export const refreshUser =
  ({ auth, billing, log }: PortsFor<'billing'>) =>
  async (): Promise<void> => {
    if (!(await currentUser(auth))) return;
    const user = await auth.reloadUser().catch(logFailure(log, 'Could not reload the user.'));
    if (user?.emailVerified) await openAccount({ billing, log });
  };

/** Works signed out too. The trial then starts at the next sign-in. */
export const verifyEmail =
  (ports: PortsFor<'billing'>) =>
  async (code: string): Promise<void> => {
    await ports.auth.verifyEmail(code).catch(failWith(ports.log, 'Could not verify an address.', ACCOUNT_MESSAGES));
    await refreshUser(ports)();
  };
