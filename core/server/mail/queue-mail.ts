import { mailQueue } from '#ports/collections.ts';
import type { Account } from '#ports/records/account.ts';
import type { CreditEntry } from '#ports/records/credit-entry.ts';
import type { ServerPorts } from '#ports/server/server-ports.ts';
import type { Transaction } from '#ports/server/store.ts';
import type { Decision } from '../../domain/ledger/decision.ts';
import type { SubscriptionChange } from '../../domain/ledger/subscription.ts';
import { remindersFor, type Reminder } from '../../domain/reminders.ts';
import { prepareIfAbsent } from '../if-absent.ts';
import { letters, type Letter } from './letters.ts';

type Letters = ReturnType<typeof letters>;

function letterForEntry(write: Letters, entry: CreditEntry, before: Account, after: Account): Letter | null {
  const records = (change: SubscriptionChange) => entry.metadata.change === change;
  const { subscription } = after;
  if (entry.type === 'credit_purchase') return write.packBought();
  // The end of a cancelled subscription was announced with its cancellation.
  if (!subscription) return records('ended') && !before.subscription?.cancelAt ? write.ended() : null;
  if (records('started')) return write.subscribed(subscription);
  if (records('cancelled')) return write.cancelled(subscription);
  if (records('payment-failed')) return write.paymentFailed(subscription);
  const newTerms = records('switched') || records('switch-planned') || records('renewed');
  return newTerms && !subscription.cancelAt ? write.termsChanged(subscription) : null;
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
  { account, entries, now }: Decision,
): Promise<() => void> {
  const write = letters(config);
  const { uid } = account;
  const queuedAt = clock.now();
  const queued = (fact: string, letter: Letter | null) =>
    letter
      ? [{ id: `${uid}-${fact}`, data: { uid, ...letter, queuedAt, dueAt: queuedAt, attempts: 0, sentAt: null } }]
      : [];

  const dueReminders = remindersFor(account, now).filter(({ dueAt }) => dueAt <= now);
  return prepareIfAbsent(transaction, mailQueue, [
    ...entries.flatMap(({ id, data }) => queued(id, letterForEntry(write, data, before, account))),
    ...dueReminders.flatMap((reminder) => queued(reminder.fact, letterForReminder(write, reminder))),
  ]);
}
