import { Button } from '@mantine/core';
import { useCallback } from 'react';
import { Link } from 'react-router-dom';
import { describeFailure } from '#core/client/auth/messages.ts';
import { paths } from '#core/domain/paths.ts';
import { useSession, useUseCases } from '#src/hooks/use-app.ts';
import { useFetched } from '#src/hooks/use-live.ts';
import { Notice } from '#src/ui/notice.tsx';
import { AuthPage } from './parts/auth-page.tsx';

const SLUG = 'INT. MAIL ROOM - DAY';

const toAccount = (
  <Button component={Link} to={paths.profile}>
    Go to your account
  </Button>
);

export function VerifyEmail({ code }: { code: string }) {
  const { verifyEmail } = useUseCases();
  const { user } = useSession();
  const {
    value: done,
    error,
    retry,
  } = useFetched(useCallback(() => verifyEmail(code).then(() => true), [verifyEmail, code]));

  // A link works once, and people open it twice.
  if (done || (error && user?.emailVerified)) {
    return (
      <AuthPage slug={SLUG} title="Email verified">
        <p>{done ? 'Thank you. Your email address is verified.' : `${user?.email} is already verified.`}</p>
        {toAccount}
      </AuthPage>
    );
  }
  if (error) {
    return (
      <AuthPage slug={SLUG} title="Could not verify your email">
        <Notice tone="error">{describeFailure(error)}</Notice>
        <p>If your address still needs verifying, you can ask for a new link in your account.</p>
        {toAccount}
        <Button variant="default" onClick={retry}>
          Try again
        </Button>
      </AuthPage>
    );
  }
  return (
    <AuthPage slug={SLUG} title="Verifying your email...">
      <p>This takes a moment.</p>
    </AuthPage>
  );
}
