import { Button } from '@mantine/core';
import { useLocation } from 'react-router-dom';
import { AuthState } from '#core/client/auth/session.ts';
import { paths } from '#core/domain/paths.ts';
import { useAction } from '#src/hooks/use-action.ts';
import { useSignOutNotice } from '#src/hooks/use-app.ts';
import { useHydrated } from '#src/hooks/use-hydrated.ts';
import { Notice } from '#src/ui/notice.tsx';
import { AuthPage, FormLink, SmallPrint } from './parts/auth-page.tsx';
import { typed } from './parts/typed.ts';
import { EmailField, PasswordField } from '#src/widgets/form/fields.tsx';
import { Form, Outcome, SubmitLabel } from '#src/widgets/form/form.tsx';
import { AlreadySignedIn, Onward, PROFILE_FAILED, useFormSession } from './parts/onward.tsx';
import { ProviderButtons } from './parts/provider-buttons.tsx';

export default function SignInPage() {
  const { session, useCases, otherUser } = useFormSession();
  const signIn = useAction(async (email: string, password: string) => useCases?.signInWithPassword(email, password));
  const notice: unknown = useLocation().state;
  const signedOutFor = useSignOutNotice();
  const hydrated = useHydrated();

  if (session.authState === AuthState.SIGNED_IN && !otherUser) return <Onward />;
  const busy = signIn.busy || (!!useCases && session.authState === AuthState.LOADING);

  return (
    <AuthPage
      slug="INT. STUDIO GATE - DAY"
      title="Sign in"
      footer={
        <>
          New here? <FormLink to={paths.signUp}>Sign up</FormLink>
        </>
      }
    >
      {hydrated && typeof notice === 'string' && <Notice tone="success">{notice}</Notice>}
      {signedOutFor && signedOutFor !== notice && <Notice tone="warning">{signedOutFor}</Notice>}
      {otherUser && <AlreadySignedIn user={otherUser} onSignOut={() => void useCases?.signOut()} />}
      <ProviderButtons verb="Sign in" signIn={useCases?.signInWithProvider} busy={busy || !!otherUser} />
      <Form onSubmit={(field) => signIn.run(field('email'), field('password'))} busy={!!otherUser} waiting={!useCases}>
        <EmailField ref={typed.email.attach} />
        <PasswordField label="Password" name="password" />
        <Outcome error={signIn.error ?? (!session.user && session.profileFailed && !busy ? PROFILE_FAILED : null)} />
        <Button type="submit" loading={busy}>
          <SubmitLabel>Log in</SubmitLabel>
        </Button>
      </Form>
      <SmallPrint>
        Forgot your password? <FormLink to={paths.forgotPassword}>Send reset code</FormLink>
      </SmallPrint>
    </AuthPage>
  );
}
