import { Button } from '@mantine/core';
import { useEffect, useRef, useState } from 'react';
import { Link, useSearchParams } from 'react-router-dom';
import { NOT_FOUND, type HandOff } from '#core/client/hand-off/complete-auth-attempt.ts';
import { appLink, isSessionId } from '#core/domain/auth-attempt.ts';
import { paths } from '#core/domain/paths.ts';
import { useUseCases } from '#src/hooks/use-app.ts';
import { RequireSignIn } from '#src/widgets/require-sign-in.tsx';
import { brand } from '#src/settings.ts';
import { Notice } from '#src/ui/notice.tsx';
import { AuthPage } from '../parts/auth-page.tsx';
import { Consent } from './consent.tsx';

type Step = HandOff | { state: 'cancelled' };

const TITLES: Record<Step['state'], string> = {
  idle: `Sign in to ${brand.editorName}?`,
  cancelled: 'Sign-in cancelled',
  updating: 'Signing In...',
  success: 'Sign in successful!',
  acknowledged: 'Sign in successful!',
  error: 'Sign in failed!',
};

const manualToken = <Link to={paths.showAuthToken}>Redirect not working? Click here to view your token manually</Link>;

function Attempt({ sessionId, callbackScheme }: { sessionId: string; callbackScheme: string | null }) {
  const { completeAuthAttempt } = useUseCases();
  const [step, setStep] = useState<Step>(isSessionId(sessionId) ? { state: 'idle' } : NOT_FOUND);
  const stop = useRef<() => void>(null);
  useEffect(() => () => stop.current?.(), []);

  function openApp(customToken: string) {
    const link = appLink(callbackScheme, brand.urlScheme, customToken);
    if (link) window.location.assign(link);
  }

  function approve() {
    stop.current = completeAuthAttempt(sessionId, (next) => {
      setStep(next);
      if (next.state === 'success') openApp(next.customToken);
    });
  }

  const settled = step.state === 'success' || step.state === 'acknowledged' || step.state === 'error';
  return (
    <AuthPage slug="INTERCUT - BROWSER / DESKTOP" title={TITLES[step.state]} footer={settled && manualToken}>
      {step.state === 'idle' && (
        <Consent sessionId={sessionId} onContinue={approve} onCancel={() => setStep({ state: 'cancelled' })} />
      )}
      {step.state === 'cancelled' && <p>No computer was signed in to your account. You can close this window.</p>}
      {step.state === 'updating' && <p>This takes a moment.</p>}
      {step.state === 'success' && <p>Redirecting you back to the desktop app...</p>}
      {step.state === 'success' && callbackScheme === brand.urlScheme && (
        <Button variant="default" onClick={() => openApp(step.customToken)}>
          Open the app again
        </Button>
      )}
      {step.state === 'acknowledged' && <output>You can now close this window.</output>}
      {step.state === 'error' && (
        <>
          <Notice tone="error">{step.message}</Notice>
          <p>To try again, start signing in from the desktop app.</p>
        </>
      )}
    </AuthPage>
  );
}

export default function HandOffPage() {
  const [query] = useSearchParams();
  const sessionId = query.get('sessionId') ?? '';
  return (
    <RequireSignIn>
      <Attempt key={sessionId} sessionId={sessionId} callbackScheme={query.get('callbackScheme')} />
    </RequireSignIn>
  );
}
