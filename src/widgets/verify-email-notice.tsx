import { Button } from '@mantine/core';
import { useWindowEvent } from '@mantine/hooks';
import { useUseCases } from '#src/hooks/use-app.ts';
import { useSignedIn } from './require-sign-in.tsx';
import { useAction } from '#src/hooks/use-action.ts';
import { Notice } from '#src/ui/notice.tsx';
import { Outcome } from './form/form.tsx';
import classes from './form/form.module.css';

function AskToVerify({ email }: { email: string }) {
  const { sendVerificationMail, refreshUser } = useUseCases();
  const resend = useAction(sendVerificationMail);
  // The link is often opened on another device, and coming back to this tab is the only sign of it.
  useWindowEvent('focus', () => void refreshUser());

  return (
    <Notice tone="warning" title="Verify your email address">
      <div className={classes.column}>
        <p>Open the link we sent to {email}. A new account’s Pro trial starts once its address is verified.</p>
        <div>
          <Button variant="default" loading={resend.busy} onClick={() => resend.run()}>
            Resend verification email
          </Button>
        </div>
        <Outcome error={resend.error} success={resend.done && 'A new link is on its way.'} />
      </div>
    </Notice>
  );
}

/** Shows only while the address is unverified. */
export function VerifyEmailNotice() {
  const { email, emailVerified } = useSignedIn().user;
  return email && !emailVerified ? <AskToVerify email={email} /> : null;
}
