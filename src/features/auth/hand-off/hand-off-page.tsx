import { Button } from '@mantine/core';
import { useEffect } from 'react';
import { Link, useSearchParams } from 'react-router-dom';
import { NOT_FOUND } from '#core/client/complete-auth-attempt.ts';
import type { SignInStep } from '#core/client/auth/follow-sign-in.ts';
import { appLink } from '#core/domain/auth-attempt.ts';
import { paths } from '#core/domain/paths.ts';
import { RequireSignIn } from '#src/widgets/require-sign-in.tsx';
import { VerifyEmailNotice } from '#src/widgets/verify-email-notice.tsx';
import { brand } from '#src/settings.ts';
import { Notice } from '#src/ui/notice.tsx';
import { AuthPage } from '../parts/auth-page.tsx';
import { Consent } from './consent.tsx';
import { useSignIn } from './use-sign-in.ts';

type State = SignInStep['state'];

const START_AGAIN = 'To try again, start signing in from the desktop app.';

const WORDS: Record<State, { title: string; text?: string }> = {
  reading: { title: 'Checking this sign-in...', text: 'This takes a moment.' },
  unreadable: { title: 'Could not check this sign-in', text: 'Check your connection, and try again.' },
  idle: { title: `Sign in to ${brand.editorName}?` },
  updating: { title: 'Signing In...', text: 'This takes a moment.' },
  success: { title: 'Sign in successful!', text: 'Redirecting you back to the desktop app...' },
  acknowledged: { title: 'Sign in successful!', text: 'You can now close this window.' },
  approved: { title: 'Sign-in already approved', text: 'Waiting for the desktop app to collect it...' },
  unconfirmed: {
    title: 'Checking this sign-in...',
    text: 'The connection was lost, so the computer may or may not be signed in. This page keeps asking.',
  },
  lapsed: { title: 'No computer collected this sign-in', text: `It has run out of time. ${START_AGAIN}` },
  forgotten: {
    title: 'This sign-in is over',
    text: 'We cannot tell whether a computer collected it. If the desktop app is not signed in, start again there.',
  },
  finished: { title: 'Sign-in finished', text: 'This link has signed a computer in. You can now close this window.' },
  taken: { title: 'Sign-in finished', text: `This link was approved from another account. ${START_AGAIN}` },
  cancelled: {
    title: 'Sign-in canceled',
    text: 'This link signed no computer in, and no longer works. You can close this window.',
  },
  expired: { title: 'Sign-in expired', text: `This link has run out of time. ${START_AGAIN}` },
  error: { title: 'Sign in failed!' },
};

const OVERDUE = {
  title: 'No computer has collected this sign-in',
  text: 'You approved it, but the desktop app has not answered. If it was closed, open it and sign in again from there.',
};

const MANUAL_TOKEN_STATES: State[] = ['success', 'acknowledged', 'approved', 'error'];

const manualToken = <Link to={paths.showAuthToken}>Redirect not working? Click here to view your token manually</Link>;

function OpenApp({ link }: { link: string }) {
  useEffect(() => window.location.assign(link), [link]);
  return (
    <Button variant="default" onClick={() => window.location.assign(link)}>
      Open the app again
    </Button>
  );
}

function Attempt({ sessionId, callbackScheme }: { sessionId: string; callbackScheme: string | null }) {
  const { step, approve, cancel, readAgain } = useSignIn(sessionId);
  const { title, text } = 'overdue' in step ? OVERDUE : WORDS[step.state];
  const link = step.state === 'success' && appLink(callbackScheme, brand.urlScheme, step.customToken);
  const canRetry = step.state === 'unreadable' || (step.state === 'error' && step !== NOT_FOUND);
  const toSettings = (
    <>
      Not your computer? <Link to={paths.settings}>Sign it out in Settings</Link>
    </>
  );
  const offersToken = MANUAL_TOKEN_STATES.includes(step.state);

  return (
    <AuthPage
      slug="INTERCUT - BROWSER / DESKTOP"
      title={title}
      footer={offersToken ? manualToken : step.state === 'finished' && toSettings}
    >
      {step.state === 'idle' && <Consent sessionId={sessionId} step={step} onContinue={approve} onCancel={cancel} />}
      {step.state === 'error' && <Notice tone="error">{step.message}</Notice>}
      {step === NOT_FOUND && (
        <p>A link works once, for ten minutes. If the desktop app is not signed in, start again there.</p>
      )}
      {text && <output>{text}</output>}
      {link && <OpenApp link={link} />}
      {canRetry && <Button onClick={readAgain}>Try again</Button>}
      <VerifyEmailNotice />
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
