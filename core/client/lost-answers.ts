import type { ClientPorts } from '#ports/client/client-ports.ts';
import { AppError, hasCode, type ErrorCode } from '#ports/errors.ts';
import { UnknownOutcome, type Explain } from './failure.ts';

const NO_ANSWER = 'Could not get an answer from the server. Check your connection and try again.';

/** A refusal means that nothing was done. A lost connection, a timeout or a crash leaves that open. */
const leavesOutcomeOpen = (error: unknown): boolean =>
  !(error instanceof AppError) ||
  hasCode(error, 'internal', 'unknown', 'unavailable', 'deadline-exceeded', 'cancelled') ||
  hasCode(error, 'auth/network-request-failed', 'auth/timeout', 'auth/internal-error');

/** Kept from one click to the next, since an earlier try that worked unseen makes a later one be refused. */
export interface Doubt {
  raised: boolean;
}

interface Change<Result> {
  /** Must be safe to repeat. */
  act: () => Promise<Result>;
  /** Resolves to the result if the change is made, or to `null`. Not needed if a repeat answers as the first try did. */
  findOut?: () => Promise<Result | null>;
  /** Completes "We cannot tell whether …". */
  whether: string;
  /** The cause, where the error has better words for it than a lost connection. */
  explain?: Explain;
  /** What to do, beyond trying again. */
  advice?: string;
  doubt?: Doubt;
}

function unknownOutcome(cause: unknown, { whether, explain, advice }: Change<unknown>): UnknownOutcome {
  const reason = explain?.(cause) ?? NO_ANSWER;
  const message = `We cannot tell whether ${whether}. ${reason} ${advice ?? ''}`.trim();
  return new UnknownOutcome(cause instanceof AppError ? cause.code : 'unknown', message, { cause });
}

/**
 * Makes a change. If no answer comes, it finds out whether the change is made, and if not, tries once more.
 * It fails with an `UnknownOutcome` if it cannot find out. Any other error means that the change is not made.
 */
export async function makeSure<Result>(change: Change<Result>, triesLeft = 1): Promise<Result> {
  const { act, findOut, doubt = { raised: false } } = change;
  let result: Result | null | undefined;
  try {
    result = await act();
  } catch (error) {
    const open = leavesOutcomeOpen(error);
    doubt.raised ||= open;
    if (!doubt.raised) throw error;
    result = await findOut?.().catch(() => Promise.reject(unknownOutcome(error, change)));
    if (result === null || result === undefined) {
      if (open && triesLeft > 0) return makeSure({ ...change, doubt }, triesLeft - 1);
      // A repeat that is refused before it runs says nothing about the first try.
      const unanswered = open || hasCode(error, 'resource-exhausted', 'unauthenticated', 'auth/too-many-requests');
      throw unanswered && !findOut ? unknownOutcome(error, change) : error;
    }
  }
  doubt.raised = false;
  return result;
}

/**
 * `makeSure` for a change that ends this session. If it was made unseen, the page that could not tell gives way to the
 * sign-in page as soon as the connection is back, so that page is left the notice.
 */
export async function makeSureOrLeaveNotice<Result>(
  { signOutNotice }: Pick<ClientPorts, 'signOutNotice'>,
  change: Change<Result>,
): Promise<Result> {
  const notice =
    `We cannot tell whether ${change.whether}, since no answer reached this browser. ${change.advice ?? ''}`.trim();
  const act = () =>
    change.act().catch((error: unknown) => {
      if (leavesOutcomeOpen(error)) signOutNotice.set(notice);
      throw error;
    });
  let isKnown = true;
  try {
    return await makeSure({ ...change, act });
  } catch (error) {
    isKnown = !(error instanceof UnknownOutcome);
    throw error;
  } finally {
    if (isKnown && signOutNotice.get() === notice) signOutNotice.set(null);
  }
}

/** Resolves to `null` if the request is refused with one of the codes. Any other failure tells nothing, and rejects. */
export const unlessRefused = <Result>(request: Promise<Result>, ...codes: ErrorCode[]): Promise<Result | null> =>
  request.catch((error: unknown) => {
    if (hasCode(error, ...codes)) return null;
    throw error;
  });
