import { creditEntries, untyped, userSubscriptions } from '#ports/collections.ts';
import { messageOf } from '#ports/errors.ts';
import type { SubscriptionDocument } from '#ports/records/user-subscription.ts';
import type { ServerPorts } from '#ports/server/server-ports.ts';
import { asOf } from '../../domain/ledger/decide.ts';
import { trustedTime } from '../../domain/ledger/wrong-clock.ts';
import { readBookkeeping } from '../accounts/bookkeeping.ts';
import { planSync } from '../billing/plan-sync.ts';
import { fetchProviderState } from '../billing/provider-state.ts';
import { pagesOf } from '../pages.ts';

const BATCH_SIZE = 8;
const MAX_ATTEMPTS = 3;

export interface AuditReport {
  accounts: number;
  mismatches: { uid: string; problem: string }[];
}

async function compareWithEntries({ store }: ServerPorts, { account, credits }: SubscriptionDocument) {
  let plan = 0;
  let bonus = 0;
  for await (const page of pagesOf(store, creditEntries(account.uid))) {
    for (const { data } of page) {
      plan += data.planDelta;
      bonus += data.bonusDelta;
    }
  }
  const balances = [
    { name: 'The plan balance', stored: account.allowance.credits, rebuilt: plan },
    { name: 'The add-on balance', stored: account.bonusCredits, rebuilt: bonus },
    { name: 'The plan balance shown', stored: credits.planCredits.current, rebuilt: plan },
    { name: 'The add-on balance shown', stored: credits.bonusCredits, rebuilt: bonus },
    { name: 'The total shown', stored: credits.totalAvailable, rebuilt: plan + bonus },
  ];
  return balances
    .filter(({ stored, rebuilt }) => stored !== rebuilt)
    .map(({ name, stored, rebuilt }) => `${name} is ${stored}, but the entries add up to ${rebuilt}.`);
}

/** A dry run of a sync: whatever that would change is a mismatch. */
async function compareWithProvider({ store, payments, clock }: ServerPorts, stored: SubscriptionDocument) {
  const { uid } = stored.account;
  const record = await readBookkeeping(store, uid);
  const state = await fetchProviderState(payments, uid, record.customerIds);
  const now = trustedTime(clock.billingNow(), state.asOf);
  const account = asOf(stored.account, now);
  const { decision: synced, review } = planSync(account, record, state, now);
  const missed = synced.entries.map(({ data }) => data.description).join(', ') || 'its customer or dates';
  return [
    ...(synced.account === account ? [] : [`The account is behind the provider: ${missed}.`]),
    ...review.duplicateIds.map((id) => `The second subscription ${id} is owed a refund.`),
    ...review.endIds.map((id) => `The subscription ${id} should have been ended.`),
    ...review.unpaid.map(({ id }) => `The subscription ${id} is unpaid and has not been ended.`),
  ];
}

async function problemsOf(ports: ServerPorts, uid: string): Promise<string[]> {
  const read = () => ports.store.get(userSubscriptions, uid);
  for (let attempt = 1; attempt <= MAX_ATTEMPTS; attempt++) {
    const stored = await read();
    if (!stored) return [];
    const problems = [...(await compareWithEntries(ports, stored)), ...(await compareWithProvider(ports, stored))];
    // Users are active during an audit, so a difference counts only if the account did not change meanwhile.
    if (problems.length === 0 || JSON.stringify(await read()) === JSON.stringify(stored)) return problems;
  }
  return ['Could not be checked: the account kept changing.'];
}

/** Reads only. An account that cannot be checked counts as a mismatch. */
export const audit =
  (ports: ServerPorts) =>
  async (onProgress?: (soFar: AuditReport) => void): Promise<AuditReport> => {
    const report: AuditReport = { accounts: 0, mismatches: [] };
    const check = async (uid: string) => {
      const problems = await problemsOf(ports, uid).catch((error) => [`Could not be checked: ${messageOf(error)}`]);
      report.accounts++;
      report.mismatches.push(...problems.map((problem) => ({ uid, problem })));
    };
    for await (const page of pagesOf(ports.store, untyped(userSubscriptions.path))) {
      for (let start = 0; start < page.length; start += BATCH_SIZE) {
        await Promise.all(page.slice(start, start + BATCH_SIZE).map(({ id }) => check(id)));
        onProgress?.(report);
      }
    }
    return report;
  };
