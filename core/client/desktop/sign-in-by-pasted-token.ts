import * as v from 'valibot';
import type { AuthUser } from '#ports/client/auth.ts';
import { AppError, hasCode } from '#ports/errors.ts';
import type { DesktopPorts } from './desktop-ports.ts';

const Claims = v.object({ sub: v.string() });

/** Only reads the token. The server is the one to check it. */
function uidIn(idToken: string): string {
  try {
    const [, claims = ''] = /^[\w-]+\.([\w-]+)\.[\w-]*$/.exec(idToken) ?? [];
    return v.parse(Claims, JSON.parse(atob(claims.replaceAll('-', '+').replaceAll('_', '/')))).sub;
  } catch {
    throw new AppError('invalid-argument', 'That is not an authentication token. Copy all of it from the token page.');
  }
}

/** Trades the token page's one-hour ID token for a lasting sign-in. */
export const signInByPastedToken =
  ({ auth, billingAs }: DesktopPorts) =>
  async (pasted: string): Promise<AuthUser> => {
    const idToken = pasted.replace(/\s/g, '');
    const { customToken } = await billingAs(idToken)
      .call('createCustomToken', { uid: uidIn(idToken) })
      .catch((error: unknown) => {
        if (!hasCode(error, 'unauthenticated')) throw error;
        throw new AppError('unauthenticated', 'That token has expired or is not valid. Copy a new one.');
      });
    return auth.signInWithCustomToken(customToken);
  };
