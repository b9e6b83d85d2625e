import type { ClientAdapters, ClientPorts } from '#ports/client/client-ports.ts';
import { fetchFreshToken, signOut } from './auth/current-user.ts';
import { checkResetCode, fetchPasswordPolicy, resetPassword, sendPasswordReset } from './auth/passwords.ts';
import { watchSession } from './auth/session.ts';
import { signUp } from './auth/sign-up.ts';
import { refreshUser, sendVerificationMail } from './auth/verification.ts';
import { clientPorts } from './client-ports.ts';
import { joinWaitlist } from './join-waitlist.ts';
import { signInWithPassword, signInWithProvider } from './sign-in.ts';

/** What a visitor needs to get in. The sign-in page waits for all of this code, so the rest goes through `bind`. */
export function createEntryUseCases(adapters: ClientAdapters) {
  const ports = clientPorts(adapters);
  return {
    watchSession: watchSession(ports),
    signInWithPassword: signInWithPassword(ports),
    signInWithProvider: signInWithProvider(ports),
    signUp: signUp(ports),
    signOut: signOut(ports),
    signOutNotice: ports.signOutNotice,

    fetchPasswordPolicy: fetchPasswordPolicy(ports),
    sendPasswordReset: sendPasswordReset(ports),
    checkResetCode: checkResetCode(ports),
    resetPassword: resetPassword(ports),
    sendVerificationMail: sendVerificationMail(ports),
    refreshUser: refreshUser(ports),

    fetchFreshToken: fetchFreshToken(ports),
    joinWaitlist: joinWaitlist(ports.documents, ports.log),

    /** Gives the same ports to any other use case. */
    bind: <Bound>(create: (ports: ClientPorts) => Bound): Bound => create(ports),
  };
}

export type EntryUseCases = ReturnType<typeof createEntryUseCases>;
