import type { CallableRequest } from '#ports/callables.ts';
import type { AuthPort } from '#ports/client/auth.ts';
import type { CreditsPort } from '#ports/client/callable-ports.ts';
import type { PortsFor } from '#ports/client/client-ports.ts';
import { hasCode } from '#ports/errors.ts';
import type { CreditSummary } from '#ports/records/user-subscription.ts';
import { currentUser, notSignedIn, requireUser } from '../auth/current-user.ts';
import { signingOutWhenRefused } from '../auth/sign-out.ts';
import type { DesktopPorts } from './desktop-ports.ts';
import { signInByHandOff } from './sign-in-by-hand-off.ts';
import { signInByPastedToken } from './sign-in-by-pasted-token.ts';

const SPEND_TRIES = 4;

const fetchStatus =
  ({ auth, billing }: PortsFor<'billing'>) =>
  async () => {
    const user = await requireUser(auth);
    return { user, overview: await billing.call('getUserSubscriptions', {}) };
  };

/** What the AI gateway does before it calls a model. Trying again is safe, since an id is charged once. */
const spendCredit =
  ({ auth, billing: credits }: { auth: AuthPort; billing: CreditsPort }) =>
  async (request: CallableRequest<'spendCredit'>): Promise<CreditSummary> => {
    if (!(await currentUser(auth))) throw notSignedIn();
    for (let tries = 1; ; tries++) {
      try {
        return (await credits.call('spendCredit', request)).creditSummary;
      } catch (error) {
        if (!hasCode(error, 'aborted') || tries === SPEND_TRIES) throw error;
      }
    }
  };

/** Resolves to whether anyone was signed in. */
const signOut =
  ({ auth }: DesktopPorts) =>
  async (): Promise<boolean> => {
    const user = await currentUser(auth);
    await auth.signOut();
    return user !== null;
  };

/** Everything that a desktop app does with the account. */
export function createDesktopUseCases(adapters: DesktopPorts) {
  const ports = { ...adapters, billing: signingOutWhenRefused(adapters) };
  return {
    signInByHandOff: signInByHandOff(ports),
    signInByPastedToken: signInByPastedToken(ports),
    fetchStatus: fetchStatus(ports),
    spendCredit: spendCredit(ports),
    signOut: signOut(ports),
  };
}
