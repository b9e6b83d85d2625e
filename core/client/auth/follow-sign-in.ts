import { isSessionId } from '#core/domain/auth-attempt.ts';
import type { ClientPorts } from '#ports/client/client-ports.ts';
import type { Unsubscribe } from '#ports/client/observer.ts';
import type { SignInDescription } from '#ports/device-callables.ts';
import { hasCode, messageOf } from '#ports/errors.ts';
import type { Computer } from '#ports/records/device.ts';
import { completeAuthAttempt, FAILED, NOT_FOUND, type HandOff } from '../complete-auth-attempt.ts';
import { logFailure } from '../failure.ts';

export type SignInStep =
  | { state: 'reading' | 'unreadable' | 'updating' | 'acknowledged' | 'cancelled' | 'expired' }
  /** The answer to Continue was lost, and the server cannot be asked yet. */
  | { state: 'unconfirmed' }
  /** Approved before this page asked, and collected: from this account, or from another. */
  | { state: 'finished' | 'taken' }
  /** Approved before this page asked, and not yet collected. `overdue`: a running desktop would have by now. */
  | { state: 'approved'; overdue?: boolean }
  /** Approved, and never collected. */
  | { state: 'lapsed' }
  /** The server dropped the attempt before this page saw how it ended. */
  | { state: 'forgotten' }
  /** A desktop without a proof key does not name itself. */
  | { state: 'idle'; asker: Computer | null; cancel?: 'under-way' | 'failed' }
  /** A desktop with a proof key collects its token from the server, so the page has none. */
  | { state: 'success'; customToken: string | null; overdue?: boolean }
  | Extract<HandOff, { state: 'error' }>;

export interface SignInRequest {
  sessionId: string;
  /** Keeps how an attempt ended across a reload, since the server forgets an attempt once it has ended. */
  lastEnding: { get(): string | null; set(text: string): void };
  pollMs?: number;
  /** How long a desktop may take to collect an approval before the page says so. */
  patienceMs?: number;
}

export interface SignInControls {
  /** Call it only with the user's consent. */
  approve(): void;
  cancel(): void;
  stop: Unsubscribe;
}

function stepOf({ status, device, approvedByYou }: SignInDescription): SignInStep {
  if (status === 'pending') return { state: 'idle', asker: device };
  if (status === 'not-found') return NOT_FOUND;
  if (status === 'approved' || status === 'finished') return { state: approvedByYou ? status : 'taken' };
  return { state: status === 'expired' && approvedByYou ? 'lapsed' : status };
}

const awaitsDesktop = (step: SignInStep) => step.state === 'success' || step.state === 'approved';

const ENDINGS = ['finished', 'cancelled'] as const;

/** Reads a desktop's attempt of either kind, takes the user's answer to it, and reports each step until it ends. */
export const followSignIn =
  (ports: ClientPorts) =>
  (
    { sessionId, lastEnding, pollMs = 2000, patienceMs = 10_000 }: SignInRequest,
    listener: (step: SignInStep) => void,
  ): SignInControls => {
    const { devices, log } = ports;
    let step: SignInStep = { state: 'reading' };
    let listening = true;
    let stopHandOff: Unsubscribe | undefined;

    function show(next: SignInStep) {
      if (!listening) return;
      step = next;
      if (next.state === 'acknowledged' || next.state === 'finished') lastEnding.set(`finished ${sessionId}`);
      if (next.state === 'cancelled') lastEnding.set(`cancelled ${sessionId}`);
      listener(next);
      if (awaitsDesktop(next) && !next.overdue) void awaitCollection();
    }

    function interpret(attempt: SignInDescription): SignInStep {
      const ending = ENDINGS.find((state) => lastEnding.get() === `${state} ${sessionId}`);
      return attempt.status === 'not-found' && ending ? { state: ending } : stepOf(attempt);
    }

    const read = () =>
      devices.call('describeSignIn', { sessionId }).then(interpret, (error: unknown) => {
        logFailure(log, 'Could not read the sign-in.')(error);
        return null;
      });

    const answer = (approve: boolean) => devices.call('answerSignIn', { sessionId, approve }).then(interpret);

    const pause = () => new Promise((resolve) => setTimeout(resolve, pollMs));

    async function awaitCollection() {
      const overdueAt = Date.now() + patienceMs;
      for (;;) {
        await pause();
        if (!listening || !awaitsDesktop(step)) return;
        const next = await read();
        if (!awaitsDesktop(step)) return;
        if (next?.state === 'finished') return show({ state: 'acknowledged' });
        if (next && next.state !== 'approved') return show(next === NOT_FOUND ? { state: 'forgotten' } : next);
        if (next && !step.overdue && Date.now() >= overdueAt) show({ ...step, overdue: true });
      }
    }

    /** An approval whose answer was lost still counts, so nothing has failed until the server says that it waits. */
    async function explain(failure: SignInStep) {
      for (;;) {
        const next = await read();
        if (next === NOT_FOUND && step.state === 'unconfirmed') return show({ state: 'forgotten' });
        if (next) return show(next.state === 'idle' ? failure : next);
        if (step.state !== 'unconfirmed') show({ state: 'unconfirmed' });
        await pause();
        if (!listening) return;
      }
    }

    function approveDevice() {
      show({ state: 'updating' });
      answer(true).then(
        (next) => show(next.state === 'approved' ? { state: 'success', customToken: null } : next),
        (error: unknown) => {
          logFailure(log, 'Could not approve the sign-in.')(error);
          return explain(hasCode(error, 'resource-exhausted') ? { state: 'error', message: messageOf(error) } : FAILED);
        },
      );
    }

    async function approveHandOff() {
      show({ state: 'updating' });
      // Minting a token adds a device and mails the writer, so first see that the attempt still waits.
      const current = await read();
      if (current?.state !== 'idle') return show(current ?? FAILED);
      stopHandOff = completeAuthAttempt(ports)(sessionId, (next) => {
        if (next.state === 'error') void explain(next);
        else if (next.state === 'success') show(next);
        else if (next.state === 'acknowledged') show({ state: next.state });
      });
    }

    if (isSessionId(sessionId)) {
      show(step);
      void read().then((next) => show(next ?? { state: 'unreadable' }));
    } else show(NOT_FOUND);

    return {
      approve() {
        if (step.state !== 'idle' || step.cancel === 'under-way') return;
        if (step.asker) approveDevice();
        else void approveHandOff();
      },
      cancel() {
        if (step.state !== 'idle' || step.cancel === 'under-way') return;
        const asking = step;
        show({ ...asking, cancel: 'under-way' });
        answer(false).then(show, (error: unknown) => {
          logFailure(log, 'Could not cancel the sign-in.')(error);
          show({ ...asking, cancel: 'failed' });
        });
      },
      stop() {
        listening = false;
        stopHandOff?.();
      },
    };
  };
