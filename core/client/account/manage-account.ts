import type { ClientPorts } from '#ports/client/client-ports.ts';
import { hasCode, hasReason } from '#ports/errors.ts';
import { requireUser, signOut } from '../auth/current-user.ts';
import { accountMessage, reauthenticationMessage } from '../auth/messages.ts';
import { confirmedPassword, type NewPassword } from '../auth/passwords.ts';
import { parseName, saveProfileName } from '../auth/profile.ts';
import { failWith, refusalMessage, UnknownOutcome } from '../failure.ts';
import { makeSure, makeSureOrLeaveNotice, unlessRefused } from '../lost-answers.ts';
import { openAccount } from '../sign-in.ts';
import { confirmIdentity, type Proof } from './confirm-identity.ts';

export const changeName =
  (ports: ClientPorts) =>
  async (typed: string): Promise<void> => {
    const { auth, documents, log } = ports;
    const name = parseName(typed);
    const user = await requireUser(auth);
    await makeSure({
      act: () => auth.setDisplayName(name).then(() => saveProfileName(documents, user, name)),
      whether: 'your name was saved',
    }).catch(failWith(log, 'Could not change the name.', accountMessage));
    void openAccount(ports);
  };

export function changePassword(ports: ClientPorts) {
  const { auth, log } = ports;
  const doubt = { raised: false };
  return async (currentPassword: string, newPassword: NewPassword): Promise<void> => {
    const password = confirmedPassword(newPassword);
    const change = () =>
      makeSureOrLeaveNotice<unknown>(ports, {
        act: () => auth.reauthenticate({ password: currentPassword }).then(() => auth.changePassword(password)),
        // The change ends this session too, and signing in with the new password renews it.
        findOut: async () =>
          password === currentPassword
            ? null
            : unlessRefused(
                auth.reauthenticate({ password }).then(() => true),
                'auth/invalid-credential',
              ),
        whether: 'your password was changed',
        advice: 'If you are asked to sign in, try the new password first.',
        doubt,
      });
    await auth
      .whileRenewingSession(change)
      .catch(failWith(log, 'Could not change the password.', reauthenticationMessage));
  };
}

/** The end of this session proves nothing: a new password ends it too, and leaves whoever set that signed in. */
export function signOutEverywhere(ports: ClientPorts) {
  const { sessions, signOutNotice, log } = ports;
  const doubt = { raised: false };
  return async (): Promise<string> => {
    const { message } = await makeSureOrLeaveNotice(ports, {
      act: () => sessions.call('signOutEverywhere', {}),
      whether: 'you were signed out everywhere',
      advice: 'If you are asked to sign in, do so, and sign out everywhere again.',
      doubt,
    }).catch((error: unknown) => {
      // A bare sign-in page would look like a success.
      if (hasCode(error, 'unauthenticated') && !error.reason && !(error instanceof UnknownOutcome)) {
        signOutNotice.set('This session had ended already. To sign out everywhere, sign in and try again.');
      }
      return failWith(log, 'Could not sign you out everywhere. Please try again.', refusalMessage)(error);
    });
    await signOut(ports)();
    return message;
  };
}

/** For `catch`: the server refuses a deleted account's session in words that confirm the deletion. */
function messageIfDeleted(error: unknown): string {
  if (hasReason(error, 'account-deleted')) return error.message;
  throw error;
}

/**
 * Proof by Google or Apple opens a popup, so call this in the click handler. Resolves to `false` if the user closes it,
 * and otherwise to a message that says whether the deletion is done or still under way.
 */
export function deleteAccount(ports: ClientPorts) {
  const { account, signOutNotice } = ports;
  const doubt = { raised: false };

  /** Any call would do. This one changes nothing. */
  const findDeletion = () => account.call('getMailPreferences', {}).then(() => null, messageIfDeleted);

  async function proveAndDelete(proof: Proof): Promise<string | false> {
    try {
      if (!(await confirmIdentity(ports)(proof))) return false;
    } catch (error) {
      // No proof fits an account that an earlier try has deleted unseen.
      const deleted = doubt.raised && (await findDeletion().catch(() => null));
      if (deleted) return deleted;
      throw error;
    }
    return makeSureOrLeaveNotice(ports, {
      act: () => account.call('deleteUserAccount', { confirm: true }).then(({ message }) => message, messageIfDeleted),
      whether: 'your account was deleted',
      advice: 'We confirm every deletion by email.',
      doubt,
    }).catch(failWith(ports.log, 'Could not finish deleting your account. Please try again.', refusalMessage));
  }

  return async (proof: Proof): Promise<string | false> => {
    const message = await proveAndDelete(proof);
    if (!message) return false;
    signOutNotice.set(null);
    await signOut(ports)();
    return message;
  };
}

/** Everything stored about the user, as the text of one JSON file. */
export const exportMyData = (ports: ClientPorts) => async (): Promise<string> => {
  const fetchPage = (cursor: string | null) =>
    ports.account
      .call('exportUserData', { cursor })
      .catch(failWith(ports.log, 'Could not download your data. Please try again.', refusalMessage));

  let page = await fetchPage(null);
  const data = { ...page.records, creditHistory: page.creditHistory };
  while (page.cursor !== null) {
    page = await fetchPage(page.cursor);
    data.creditHistory.push(...page.creditHistory);
  }
  return `${JSON.stringify(data, null, 2)}\n`;
};

export const accountUseCases = (ports: ClientPorts) => ({
  changeName: changeName(ports),
  changePassword: changePassword(ports),
  signOutEverywhere: signOutEverywhere(ports),
  exportMyData: exportMyData(ports),
  deleteAccount: deleteAccount(ports),
});
