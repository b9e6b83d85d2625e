import { randomUUID } from 'node:crypto';
import { createInterface } from 'node:readline';
import { Writable } from 'node:stream';
import { handOffLink, PENDING_ATTEMPT_MS } from '#core/domain/auth-attempt.ts';
import { formatDeadline, formatDate } from '#core/domain/format.ts';
import { AppError, hasCode } from '#ports/errors.ts';
import type { Task } from '#ports/records/account.ts';
import type { CreditSummary } from '#ports/records/user-subscription.ts';
import { openBrowser } from './open-browser.ts';
import type { Desktop } from './root.ts';

const asJson = (value: unknown) => JSON.stringify(value, null, 2);

const describeCredits = ({ totalAvailable, planCredits, bonusCredits }: CreditSummary) =>
  `Credits: ${totalAvailable} (${planCredits} plan, ${bonusCredits} add-on)`;

/** Reads a line without showing it, which keeps it off the screen and out of the shell's history. */
async function askForToken(): Promise<string> {
  const terminal = process.stdin.isTTY;
  if (terminal) console.error('Paste the token and press Enter. It will not show.');
  const nowhere = new Writable({ write: (_chunk, _encoding, done) => done() });
  const lines = createInterface({ input: process.stdin, output: nowhere, terminal });
  lines.on('SIGINT', () => process.exit(130));
  const first = await lines[Symbol.asyncIterator]().next();
  lines.close();
  return first.done ? '' : first.value;
}

const handOff = ({ signInByHandOff, site, urlScheme }: Desktop, open: boolean) =>
  signInByHandOff({
    deadline: AbortSignal.timeout(PENDING_ATTEMPT_MS),
    invite({ sessionId, code }) {
      const link = handOffLink(site, sessionId, urlScheme);
      console.log(`Open this page to sign in:\n${link}\nCode: ${code}\nContinue there only if it shows the same code.`);
      if (open && process.stdout.isTTY) openBrowser(link);
    },
  });

export async function login(desktop: Desktop, { token, open }: { token?: string | true; open: boolean }) {
  const user = await (token === undefined
    ? handOff(desktop, open)
    : desktop.signInByPastedToken(token === true || token === '-' ? await askForToken() : token));
  console.log(`Signed in as ${user.email ?? user.uid}.`);
}

export async function status(desktop: Desktop, { json }: { json?: boolean }) {
  const { user, overview } = await desktop.fetchStatus();
  const { userSubscription, creditSummary, entitlements } = overview;
  if (json) {
    console.log(asJson({ uid: user.uid, email: user.email, userSubscription, creditSummary, entitlements }));
    return;
  }

  const { planName, cancelAtPeriodEnd, currentPeriodEnd, trialEndsAt, graceEndsAt, nextRefillAt } = userSubscription;
  const { renewalNeedsConfirmation, onHold } = userSubscription;
  const endsAt = trialEndsAt ?? (cancelAtPeriodEnd ? currentPeriodEnd : null);
  const included = [
    entitlements.allModels && 'all models',
    entitlements.addOnCredits && 'add-on credits',
    entitlements.prioritySupport && 'priority support',
  ].filter(Boolean);
  const lines = [
    `Signed in as ${user.email ?? user.uid}.`,
    `Plan: ${planName}${endsAt ? `, until ${formatDate(endsAt)}` : ''}`,
    graceEndsAt &&
      `${renewalNeedsConfirmation ? 'Your bank wants the renewal confirmed. Confirm' : 'A payment failed. Pay'} it on the website by ${formatDeadline(graceEndsAt)}.`,
    onHold && 'Pro has lapsed, but its subscription has not ended. See Current Plan on the website.',
    included.length > 0 && `Includes: ${included.join(', ')}`,
    describeCredits(creditSummary),
    `Next refill: ${nextRefillAt ? formatDate(nextRefillAt) : 'once the renewal is paid'}`,
  ];
  console.log(lines.filter(Boolean).join('\n'));
}

export async function spend(desktop: Desktop, options: { task?: Task; requestId?: string; json?: boolean }) {
  const { task, requestId = randomUUID(), json } = options;
  const creditSummary = await desktop.spendCredit({ requestId, task }).catch((error: unknown) => {
    // With no answer, the credit may or may not be spent.
    if (!hasCode(error, 'internal', 'unknown', 'unavailable', 'deadline-exceeded', 'aborted')) throw error;
    throw new AppError(error.code, `${error.message} Try again with --request-id ${requestId}, which is charged once.`);
  });
  console.log(
    json
      ? asJson({ requestId, creditSummary })
      : `Request ${requestId} is paid for.\n${describeCredits(creditSummary)}`,
  );
}

export async function logout(desktop: Desktop) {
  console.log((await desktop.signOut()) ? 'Signed out.' : 'You were not signed in.');
}
