import { Button } from '@mantine/core';
import { confirmationCode } from '#core/domain/auth-attempt.ts';
import { useUseCases } from '#src/hooks/use-app.ts';
import { useSignedIn } from '#src/widgets/require-sign-in.tsx';
import { Pair } from '../parts/auth-page.tsx';
import classes from './hand-off.module.css';

interface ConsentProps {
  sessionId: string;
  onContinue: () => void;
  onCancel: () => void;
}

/** Without this step, a stranger's link would take over the account of whoever opened it. */
export function Consent({ sessionId, onContinue, onCancel }: ConsentProps) {
  const { user } = useSignedIn();
  const { signOut } = useUseCases();
  return (
    <>
      <p>
        A desktop app is asking to sign in as <strong>{user.email ?? user.displayName}</strong>. It should show this
        code:
      </p>
      <p className={classes.code} translate="no">
        {confirmationCode(sessionId)}
      </p>
      <p>
        Continue only if you just started this on your own computer. If someone sent you this link, cancel: continuing
        would give them your account.
      </p>
      <Pair>
        <Button variant="default" onClick={onCancel}>
          Cancel
        </Button>
        <Button variant="default" onClick={onContinue}>
          Continue
        </Button>
      </Pair>
      <Button variant="subtle" onClick={() => void signOut()}>
        Use another account
      </Button>
    </>
  );
}
