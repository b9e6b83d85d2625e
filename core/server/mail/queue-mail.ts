import { mailQueue } from '#ports/collections.ts';
import type { Account, Subscription } from '#ports/records/account.ts';
import type { ServerPorts } from '#ports/server/server-ports.ts';
import type { Transaction } from '#ports/server/store.ts';
import { entryIds, type Decision } from '../../domain/ledger/decision.ts';
import type { SubscriptionChange } from '../../domain/ledger/subscription.ts';
import { remindersFor, type Reminder } from '../../domain/reminders.ts';
import { prepareIfAbsent } from '../if-absent.ts';
import { letters, type Letter } from './letters.ts';

type Letters = ReturnType<typeof letters>;

/** A cancellation's mail names the last day of Pro, which holds only if the time up to it is paid for. */
const endsAsAnnounced = ({ cancelAt, paidThrough }: Subscription) => cancelAt !== null && paidThrough >= cancelAt;

/**
 * Compares what the user last saw with what is true now, so that one sync says each thing once, however many entries
 * it makes. Pro that comes back after the user has seen Free is announced with its present terms.
 */
function subscriptionNews(
  write: Letters,
  seen: Subscription | null,
  { account, entries }: Decision,
): Record<string, Letter | null> {
  const records = (change: SubscriptionChange) => entries.some(({ data }) => data.metadata.change === change);
  const { subscription } = account;
  if (!subscription) return { ended: seen && records('ended') && !endsAsAnnounced(seen) ? write.ended() : null };

  const { cancelAt, paymentFailed, paidThrough, cycle, nextCycle } = subscription;
  const started = records('started');
  const known = started ? null : seen;
  const knownToFail = known?.paymentFailed && known.paidThrough.getTime() === paidThrough.getTime();
  const newTerms = known
    ? known.cancelAt !== null || known.cycle !== cycle || known.nextCycle !== nextCycle
    : !started && !paymentFailed;
  return {
    started: started ? write.subscribed(subscription) : null,
    cancelled: cancelAt && !known?.cancelAt ? write.cancelled(cancelAt) : null,
    'payment-failed': paymentFailed && !knownToFail ? write.paymentFailed(subscription) : null,
    terms: newTerms && !cancelAt ? write.termsChanged(subscription) : null,
  };
}

function letterForReminder(write: Letters, reminder: Reminder): Letter {
  switch (reminder.kind) {
    case 'trial-ending':
      return write.trialEnding(reminder.endsAt);
    case 'annual-renewal':
      return write.annualRenewal(reminder.subscription);
    case 'anniversary':
      return write.anniversary(reminder.subscription);
  }
}

/** Finds the mail that a decision causes. Calling the result queues it in the same transaction, once per fact. */
export function prepareMail(
  { config, clock }: Pick<ServerPorts, 'config' | 'clock'>,
  transaction: Transaction,
  before: Account,
  decision: Decision,
): Promise<() => void> {
  const { account, entries, now } = decision;
  const write = letters(config);
  const { uid } = account;
  const queuedAt = clock.now();
  const queued = (fact: string, letter: Letter | null) =>
    letter
      ? [{ id: `${uid}-${fact}`, data: { uid, ...letter, queuedAt, dueAt: queuedAt, attempts: 0, sentAt: null } }]
      : [];

  const news = Object.entries(subscriptionNews(write, before.subscription, decision));
  const latestChange = entryIds.subscriptionChange(account.subscriptionChanges);
  const dueReminders = remindersFor(account, now).filter(({ dueAt }) => dueAt <= now);
  return prepareIfAbsent(transaction, mailQueue, [
    ...entries.flatMap(({ id, data }) =>
      queued(id, data.type === 'credit_purchase' ? write.packBought(Number(data.metadata.amountCents)) : null),
    ),
    ...news.flatMap(([kind, letter]) => queued(`${latestChange}-${kind}`, letter)),
    ...dueReminders.flatMap((reminder) => queued(reminder.fact, letterForReminder(write, reminder))),
  ]);
}
