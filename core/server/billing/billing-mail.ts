import type { Account, OnHold, Subscription } from '#ports/records/account.ts';
import type { ServerPorts } from '#ports/server/server-ports.ts';
import type { Transaction } from '#ports/server/store.ts';
import { entryIds, type Decision } from '../../domain/ledger/decision.ts';
import { isRepriced } from '../../domain/ledger/subscription.ts';
import { nextRefillOf } from '../../domain/ledger/view.ts';
import { remindersFor, type Reminder } from '../../domain/reminders.ts';
import { sameData } from '../../domain/same-data.ts';
import { trustedClock } from '../kit/trusted-clock.ts';
import { penFor, type Letter, type Part } from '../mail/letter.ts';
import { prepareMail } from '../mail/queue-mail.ts';
import { billingLetters } from './billing-letters.ts';
import type { MoneyFact } from './money-news.ts';

type Letters = ReturnType<typeof billingLetters>;

type News = Record<string, Letter | null>;

/** A hold makes no entries, so the deadline names the renewal. */
function renewalNews(write: Letters, known: OnHold | null, { failedRenewal }: OnHold): News {
  if (!failedRenewal) return {};
  const { payBy, needsConfirmation } = failedRenewal;
  const told = known?.failedRenewal;
  if (sameData(told?.payBy, payBy) && (told?.needsConfirmation || !needsConfirmation)) return {};
  const kind = needsConfirmation ? 'confirm-payment' : 'payment-failed';
  return { [`${kind}-${payBy.getTime()}`]: write.failedAfterHold(failedRenewal) };
}

/** The end of Pro is announced once the provider has confirmed it, whoever saw the time run out. */
function lapseNews(write: Letters, before: Account, account: Account, blocked: boolean): News {
  if (account.lapsedPro?.unconfirmed) return {};
  const lapsed = before.subscription ?? before.lapsedPro?.unconfirmed;
  const { onHold } = account;
  if (onHold) return { 'on-hold': lapsed ? write.onHold(onHold) : null, ...renewalNews(write, before.onHold, onHold) };
  if (lapsed) return { ended: write.ended({ unpaid: lapsed.paymentFailed, blocked }) };
  if (!before.onHold) return {};
  // A subscription can go on hold and end without any entry, so its mail is named after it.
  const { subscriptionId, failedRenewal } = before.onHold;
  return { [`${subscriptionId}-ended`]: write.ended({ unpaid: Boolean(failedRenewal), blocked }) };
}

function paymentNews(write: Letters, known: Subscription | null, current: Subscription, refillAt: Date | null): News {
  if (!current.paymentFailed) return {};
  const knownToFail = known?.paymentFailed && sameData(known.paidThrough, current.paidThrough);
  if (current.openRenewal?.needsConfirmation) {
    const asked = knownToFail && known.openRenewal?.needsConfirmation;
    return { 'confirm-payment': asked ? null : write.confirmPayment(current, refillAt) };
  }
  return { 'payment-failed': knownToFail ? null : write.paymentFailed(current, refillAt) };
}

const hasStarted = ({ entries }: Decision) => entries.some(({ data }) => data.metadata.change === 'started');

/**
 * Compares what the user last saw with what is true now, so that one sync says each thing once, however many entries
 * it makes. Pro that comes back after the user has seen Free is announced with its present terms.
 */
function subscriptionNews(write: Letters, seen: Subscription | null, current: Subscription, decision: Decision): News {
  const { cancelAt, paymentFailed, cycle, nextCycle } = current;
  const started = hasStarted(decision);
  const known = started ? null : seen;
  const renewed = Boolean(known?.cancelAt);
  const newTerms = known
    ? renewed || known.cycle !== cycle || known.nextCycle !== nextCycle || isRepriced(known, current)
    : !started && !paymentFailed;
  const newlyCancelled = cancelAt && !sameData(known?.cancelAt, cancelAt);
  return {
    cancelled: newlyCancelled ? write.cancelled(cancelAt, { switchCalledOff: !!known?.nextCycle && !nextCycle }) : null,
    ...paymentNews(write, known, current, nextRefillOf(decision.account, decision.now)),
    terms: newTerms && !cancelAt ? write.termsChanged(current, { renewed }) : null,
  };
}

function letterForReminder(write: Letters, reminder: Reminder): Letter {
  switch (reminder.kind) {
    case 'trial-ending':
      return write.trialEnding(reminder.endsAt);
    case 'annual-renewal':
      return write.annualRenewal(reminder.subscription);
    case 'discount-ending':
      return write.discountEnding(reminder.subscription);
    case 'anniversary':
      return write.anniversary(reminder.subscription);
  }
}

/** Finds the mail that a decision causes. Calling the result queues it in the same transaction, once per fact. */
export function prepareBillingMail(
  ports: Pick<ServerPorts, 'config' | 'clock'>,
  transaction: Transaction,
  before: Account,
  decision: Decision,
  { blocked = false, moneyNews = [] }: { blocked?: boolean; moneyNews?: MoneyFact[] } = {},
): Promise<() => void> {
  const { account, entries, now } = decision;
  const pen = penFor(ports.config, account.localDays?.timeZone);
  const write = billingLetters(pen, account);
  const { uid, subscription } = account;
  const queued = (fact: string, letter: Letter | null) => (letter ? [{ uid, fact, letter }] : []);
  /** A purchase is one mail. It takes its receipt's name, so that the receipt can never follow on its own. */
  function confirming(purchaseId: string | undefined, fact: string, writeWith: (receipt?: Part[]) => Letter) {
    const receipt = moneyNews.find(({ enclosure }) => enclosure && enclosure.purchaseId === purchaseId);
    return queued(receipt?.name ?? fact, writeWith(receipt?.enclosure?.parts(pen)));
  }

  const news = Object.entries(
    subscription
      ? subscriptionNews(write, before.subscription, subscription, decision)
      : lapseNews(write, before, account, blocked),
  );
  const latestChange = entryIds.subscriptionChange(account.subscriptionChanges);
  const dueReminders = remindersFor(account, now).filter((reminder) => reminder.dueAt <= now);
  const posts = [
    ...entries.flatMap(({ id, data: { type, source, metadata, bonusDelta } }) =>
      type === 'credit_purchase'
        ? confirming(source?.stripeSessionId, id, (receipt) =>
            write.packBought(bonusDelta, Number(metadata.amountCents), receipt),
          )
        : [],
    ),
    ...(subscription && hasStarted(decision)
      ? confirming(subscription.id, `${latestChange}-started`, (receipt) => write.subscribed(subscription, receipt))
      : []),
    ...news.flatMap(([kind, letter]) => queued(`${latestChange}-${kind}`, letter)),
    ...dueReminders.flatMap((reminder) => queued(reminder.fact, letterForReminder(write, reminder))),
  ];
  const notEnclosed = moneyNews.filter(({ name }) => !posts.some(({ fact }) => fact === name));
  // A sync on a wrong clock goes by the provider's time, and so does its mail.
  return prepareMail(
    { clock: trustedClock(ports.clock, now) },
    transaction,
    ...posts,
    ...notEnclosed.flatMap((fact) => queued(fact.name, fact.write(pen))),
  );
}
