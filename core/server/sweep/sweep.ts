import { bookkeeping, untyped } from '#ports/collections.ts';
import type { ServerPorts } from '#ports/server/server-ports.ts';
import { addMs, MINUTE_MS } from '../../domain/calendar.ts';
import { decide } from '../../domain/ledger/decide.ts';
import { findAccount, saveDecision } from '../accounts/account-store.ts';
import { readBookkeeping } from '../accounts/bookkeeping.ts';
import { syncBilling } from '../billing/sync-billing.ts';
import { deliverMail } from '../mail/deliver-mail.ts';
import { prepareMail } from '../mail/queue-mail.ts';
import { finishDeletion } from '../privacy/delete-account.ts';
import { clearAuthAttempts } from './clear-auth-attempts.ts';
import { workThroughDue } from '../work-through-due.ts';

const ACCOUNTS_BUDGET_MS = 3 * MINUTE_MS;
const RETRY_MS = 15 * MINUTE_MS;

/** Moves a failing account to the back of the queue, whatever state its documents are in. */
const postpone = ({ store, clock }: ServerPorts, uid: string) =>
  store.transact(async (transaction) => {
    const asStored = untyped(bookkeeping.path);
    const record = await transaction.get(asStored, uid);
    if (record) transaction.set(asStored, uid, { ...record, dueAt: addMs(clock.billingNow(), RETRY_MS) });
  });

/** Refills and reminders do not wait for a provider that is down. */
const passTime = (ports: ServerPorts, uid: string) =>
  ports.store.transact(async (transaction) => {
    const account = await findAccount(transaction, uid);
    if (!account) return;
    const decision = decide(account, { type: 'wait' }, ports.clock.billingNow());
    const queueMail = await prepareMail(ports, transaction, account, decision);
    saveDecision(transaction, account, decision);
    queueMail();
  });

async function attendTo(ports: ServerPorts, uid: string): Promise<void> {
  try {
    const { deletion } = await readBookkeeping(ports.store, uid);
    await (deletion ? finishDeletion(ports, uid) : syncBilling(ports)(uid));
  } catch (error) {
    await postpone(ports, uid);
    await passTime(ports, uid);
    throw error;
  }
}

/** Everything that happens because time has passed. It visits only what is due. */
export const sweep = (ports: ServerPorts) => async () => {
  const queue = { collection: bookkeeping, until: ports.clock.billingNow(), budgetMs: ACCOUNTS_BUDGET_MS };
  const accounts = await workThroughDue(ports, queue, (uid) => attendTo(ports, uid));
  const mails = await deliverMail(ports)();
  return {
    accounts: accounts.done,
    mails: mails.done,
    authAttempts: await clearAuthAttempts(ports),
    failures: accounts.failed + mails.failed,
  };
};
