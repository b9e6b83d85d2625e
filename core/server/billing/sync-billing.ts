import { bookkeeping, consents } from '#ports/collections.ts';
import { AppError, messageOf } from '#ports/errors.ts';
import type { Account } from '#ports/records/account.ts';
import type { Bookkeeping } from '#ports/records/server-documents.ts';
import type { ServerPorts } from '#ports/server/server-ports.ts';
import { earliest } from '../../domain/calendar.ts';
import { hasVerified } from '../../domain/ledger/allowance.ts';
import { isBlocked } from '../../domain/ledger/disputes.ts';
import { trustedTime } from '../../domain/ledger/wrong-clock.ts';
import { sameData } from '../../domain/same-data.ts';
import { requireAccount, saveDecision } from '../accounts/account-store.ts';
import { beingDeleted, nextDue, readBookkeeping, withNextVersion } from '../accounts/bookkeeping.ts';
import { overviewFor } from '../accounts/get-overview.ts';
import { inboxesIn } from '../accounts/inboxes.ts';
import { openAccount } from '../accounts/open-account.ts';
import type { User } from '../kit/caller.ts';
import { prepareTally } from '../accounts/tallies.ts';
import { prepareIfAbsent } from '../kit/if-absent.ts';
import { prepareBillingMail } from './billing-mail.ts';
import { countCall } from '../kit/rate-limit.ts';
import { prepareReport } from './billing-report.ts';
import { correctProvider } from './correct-provider.ts';
import { followFormerPayments } from './former-payments.ts';
import { planSync, reviewOf } from './plan-sync.ts';
import { fetchForSync, type ProviderState } from './provider-state.ts';
import { readAddOns, type AddOns } from './read-add-ons.ts';

const MAX_ATTEMPTS = 5;

interface Fetched {
  read: Bookkeeping;
  state: ProviderState;
  /** Not read for a writer without packs. */
  addOns: AddOns | null;
}

/**
 * Resolves to `null` if another sync has committed since the bookkeeping was `read` and this state would change anything:
 * the other's may be newer.
 */
const commit = (ports: ServerPorts, uid: string, { read, state, addOns }: Fetched, triedIds: string[]) =>
  ports.store.transact(async (transaction) => {
    const stored = await readBookkeeping(transaction, uid);
    if (stored.deletion) throw beingDeleted();
    const before = await requireAccount(transaction, uid);
    if (addOns && addOns.count !== before.addOnEntries) return null;
    const now = trustedTime(ports.clock.billingNow(), state.asOf);
    const inboxes = inboxesIn(ports, transaction);
    const share = (known: Bookkeeping) => inboxes.shareDisputes(known, hasVerified(before));
    const plan = planSync(before, await share(stored), state, addOns?.entries ?? [], now);
    const { decision } = plan;
    const record = await share(plan.record);
    const left = await inboxes.paymentsLeftFor(record, hasVerified(before));
    const awaitsCard = plan.review.retryIds.some((id) => !triedIds.includes(id));
    const unfinished = plan.correcting || awaitsCard;
    const report = await prepareReport(transaction, uid, plan.findings, now);
    const changes = unfinished || report.changed || decision.account !== before || !sameData(record, stored);
    const missesCustomer = stored.customerIds.length !== read.customerIds.length;
    if (stored.syncVersion !== read.syncVersion && (changes || missesCustomer)) return null;
    const [queueMail, recordConsents, tally] = await Promise.all([
      prepareBillingMail(ports, transaction, before, decision, { blocked: isBlocked(record), moneyNews: plan.news }),
      prepareIfAbsent(transaction, consents, state.consents),
      prepareTally(ports, transaction, before, decision),
    ]);

    saveDecision(transaction, before, decision);
    queueMail();
    recordConsents();
    tally();
    report.save();
    inboxes.save();
    const synced = { ...withNextVersion(record), syncedAt: earliest(now, state.asOf) };
    // Should a correction fail, the next sweep takes it up.
    const dueAt = unfinished ? synced.syncedAt : nextDue(decision.account, synced, now);
    transaction.set(bookkeeping, uid, { ...synced, dueAt });
    return { plan, awaitsCard, left, reported: report.added };
  });

/**
 * Tries another card on each failed renewal, once in a sync, before it stores that failure and mails it. Once any is
 * `tried`, `state` is out of date. An error is handed back, so that the sync can first store what it has.
 */
async function tryCardFirst(
  { store, clock, payments }: ServerPorts,
  uid: string,
  state: ProviderState,
  triedIds: string[],
) {
  if (!state.subscriptions.some(({ openRenewal }) => openRenewal?.hasUntriedCard)) return null;
  const record = await readBookkeeping(store, uid);
  if (record.deletion) return null;
  const now = trustedTime(clock.billingNow(), state.asOf);
  const { retryIds } = reviewOf(await requireAccount(store, uid), record, state, now);
  const tried = retryIds.filter((id) => !triedIds.includes(id));
  try {
    for (const id of tried) await payments.payWithChosenCard(id);
    return tried.length > 0 ? { tried } : null;
  } catch (error) {
    return { error };
  }
}

function logWrongClock({ clock, log }: ServerPorts, { asOf }: ProviderState): void {
  const ours = clock.billingNow();
  if (!asOf || trustedTime(ours, asOf) === ours) return;
  log.error('Our clock is wrong, so a sync goes by the provider’s', {
    ours: ours.toISOString(),
    providers: asOf.toISOString(),
  });
}

export interface Synced {
  account: Account;
  state: ProviderState;
  /** Whether a lost dispute blocks sales. */
  blocked: boolean;
}

/** Makes an open account match the provider's present state. Webhooks, checkouts and the sweep all come here. */
export async function syncBilling(ports: ServerPorts, uid: string): Promise<Synced> {
  const triedIds: string[] = [];
  for (let attempt = 1; attempt <= MAX_ATTEMPTS; attempt++) {
    const read = await readBookkeeping(ports.store, uid);
    if (read.deletion) throw beingDeleted();
    const state = await fetchForSync(ports.payments, uid, read);
    logWrongClock(ports, state);
    const card = await tryCardFirst(ports, uid, state, triedIds);
    if (card?.tried) {
      triedIds.push(...card.tried);
      continue;
    }
    const addOns = state.packs.length > 0 ? await readAddOns(ports.store, uid) : null;
    const committed = await commit(ports, uid, { read, state, addOns }, triedIds);
    if (!committed) continue;
    const { plan, awaitsCard, left, reported } = committed;
    for (const finding of reported) ports.log.info('Billing needs a look', { uid, ...finding });
    // Nothing is ended as unpaid while a card that could pay for it has not been tried.
    if (awaitsCard && card) throw card.error;
    if (awaitsCard) continue;
    const lostLater = left && !plan.correcting ? await followFormerPayments(ports, left, plan.decision.now) : [];
    // The next round takes their block from the inbox.
    if (lostLater.some((id) => !plan.record.lostDisputeIds.includes(id))) continue;
    if (!plan.correcting) return { account: plan.decision.account, state, blocked: isBlocked(plan.record) };
    await correctProvider(ports, uid, plan);
  }
  throw new AppError('aborted', 'Your billing is being updated. Please try again.');
}

/**
 * For after a change that the provider has accepted. Its webhook syncs too, so a failure is not the user's problem: it
 * is logged, and the answer is `null`.
 */
export async function syncIfPossible(ports: ServerPorts, uid: string): Promise<Account | null> {
  try {
    return (await syncBilling(ports, uid)).account;
  } catch (error) {
    ports.log.error('A sync failed after a change', { uid, error: messageOf(error) });
    return null;
  }
}

export const syncOwnBilling = (ports: ServerPorts) => async (user: User) => {
  await openAccount(ports)(user);
  await countCall(ports)(user.uid, 'readBilling');
  return overviewFor(ports, user, (await syncBilling(ports, user.uid)).account);
};
