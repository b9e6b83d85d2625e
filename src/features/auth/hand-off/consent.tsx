import { Button } from '@mantine/core';
import type { SignInStep } from '#core/client/auth/follow-sign-in.ts';
import { confirmationCode } from '#core/domain/auth-attempt.ts';
import { useUseCases } from '#src/hooks/use-app.ts';
import { RemovedPasswordNotice } from '#src/widgets/removed-password-notice.tsx';
import { useSignedIn } from '#src/widgets/require-sign-in.tsx';
import { brand } from '#src/settings.ts';
import { Outcome } from '#src/widgets/form/form.tsx';
import { Pair } from '../parts/auth-page.tsx';
import classes from './hand-off.module.css';

interface ConsentProps {
  sessionId: string;
  step: Extract<SignInStep, { state: 'idle' }>;
  onContinue: () => void;
  onCancel: () => void;
}

/** Without this step, a stranger's link would sign their computer in as whoever opened it. */
export function Consent({ sessionId, step: { asker, cancel }, onContinue, onCancel }: ConsentProps) {
  const { user } = useSignedIn();
  const { signOut } = useUseCases();
  return (
    <>
      <p>
        {asker ? 'A computer' : 'A desktop app'} is asking to sign in as{' '}
        <strong>{user.email ?? user.displayName}</strong>
        {asker ? ':' : '.'}
      </p>
      {asker && (
        <p className={classes.asker}>
          <strong>
            <bdi translate="no">{asker.name}</bdi>
          </strong>
          <span>
            <bdi>{asker.system}</bdi> · {brand.editorName} <bdi>{asker.appVersion}</bdi>
          </span>
        </p>
      )}
      <p>It should show this code:</p>
      <p className={classes.code} translate="no">
        {confirmationCode(sessionId)}
      </p>
      <p>
        Continue only if you just started this on your own computer. If someone sent you this link, cancel: continuing
        would let them see your plan and use your credits.
      </p>
      <Outcome
        error={
          cancel === 'failed' ? 'Could not confirm that it is canceled. Check your connection and try again.' : null
        }
      />
      <Pair>
        <Button variant="default" loading={cancel === 'under-way'} onClick={onCancel}>
          Cancel
        </Button>
        <Button variant="default" disabled={cancel === 'under-way'} onClick={onContinue}>
          Continue
        </Button>
      </Pair>
      <Button variant="subtle" onClick={() => void signOut()}>
        Use another account
      </Button>
      <RemovedPasswordNotice />
    </>
  );
}
