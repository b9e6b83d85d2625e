import { createContext, use, useState, type ReactNode } from 'react';
import { Navigate, useLocation, useNavigate } from 'react-router-dom';
import { AuthState, type SignedIn } from '#core/client/auth/session.ts';
import { paths } from '#core/domain/paths.ts';
import { signInLink } from '#core/domain/redirect.ts';
import { Placeholder } from '#src/hooks/app-provider.tsx';
import { useSession, useUseCases } from '#src/hooks/use-app.ts';

const GuardContext = createContext<{ session: SignedIn; setLeaving: (leaving: boolean) => void } | null>(null);

/** Shows its children to a signed-in user, and sends anyone else to sign in and come back. */
export function RequireSignIn({ children, signInPath }: { children: ReactNode; signInPath?: string }) {
  const session = useSession();
  const { pathname, search } = useLocation();
  const [leaving, setLeaving] = useState(false);

  if (session.authState === AuthState.SIGNED_IN) {
    // The key drops every bit of state when another tab signs in as someone else.
    return (
      <GuardContext key={session.user.uid} value={{ session, setLeaving }}>
        {children}
      </GuardContext>
    );
  }
  return (
    <>
      <Placeholder />
      {session.authState === AuthState.SIGNED_OUT && !leaving && (
        <Navigate replace to={signInLink(pathname + search, signInPath)} />
      )}
    </>
  );
}

function useGuard() {
  const guard = use(GuardContext);
  if (!guard) throw new Error('This component must be rendered inside <RequireSignIn>.');
  return guard;
}

export const useSignedIn = (): SignedIn => useGuard().session;

/**
 * Runs an action that ends the session, and then goes to `to` rather than to sign-in and back.
 * The action resolves to a notice for the sign-in page, if it has one, or to `false` if the user called it off.
 */
export function useLeave(to: string) {
  const { setLeaving } = useGuard();
  const navigate = useNavigate();
  return async (endSession: () => Promise<string | false | void>): Promise<void> => {
    let notice: string | false | void = false;
    setLeaving(true);
    try {
      notice = await endSession();
    } finally {
      if (notice === false) setLeaving(false);
      else void navigate(to, { replace: true, state: notice });
    }
  };
}

/** Signs out and goes to the home page. */
export function useSignOut(): () => Promise<void> {
  const leave = useLeave(paths.home);
  const { signOut } = useUseCases();
  return () => leave(signOut);
}
