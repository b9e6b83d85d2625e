import { creditEntries, userSubscriptions } from '#ports/collections.ts';
import type { Account } from '#ports/records/account.ts';
import type { SubscriptionDocument } from '#ports/records/user-subscription.ts';
import type { ServerPorts } from '#ports/server/server-ports.ts';
import { asOf } from '../../domain/ledger/decide.ts';
import { trustedTime } from '../../domain/ledger/wrong-clock.ts';
import { sameData } from '../../domain/same-data.ts';
import { readBookkeeping } from '../accounts/bookkeeping.ts';
import { planSync, type SyncPlan } from '../billing/plan-sync.ts';
import { fetchProviderState } from '../billing/provider-state.ts';
import { readAddOns } from '../billing/read-add-ons.ts';
import { pagesOf } from '../kit/pages.ts';
import { grantsWithNoPayment, proAtNoCharge } from './audit-grants.ts';
import type { Problems } from './audit-report.ts';

const MAX_ATTEMPTS = 3;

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

/**
 * What a sync copies. Until its first sync, an account of format 1 has no `nextCharge` or `openRenewal`, and one of
 * format 2 nothing about a discount, its tax terms or a scheduled price.
 */
function copiedTerms({ customerId, subscription, onHold }: Account, withCharges: boolean) {
  const copy = subscription && !withCharges ? { ...subscription, nextCharge: null, openRenewal: null } : subscription;
  return {
    customerId,
    subscription: copy && { ...copy, discountEndsAt: null, discountedCents: null, nextAmountCents: null, tax: null },
    onHold,
  };
}

/** Whatever a sync would change, here or at the provider. */
function workLeftFor(account: Account, { decision, review, record }: SyncPlan): string[] {
  const withCharges = account.subscription?.nextCharge !== null;
  const upToDate =
    decision.entries.length === 0 &&
    sameData(copiedTerms(account, withCharges), copiedTerms(decision.account, withCharges));
  const missed = decision.entries.map(({ data }) => data.description).join(', ') || 'its customer, dates or price';
  return [
    ...(upToDate ? [] : [`The account is behind the provider: ${missed}.`]),
    ...review.duplicateIds.map((id) => `The second subscription ${id} is owed a refund.`),
    ...review.unpaid.map(({ id }) => `The subscription ${id} is unpaid and has not been ended.`),
    ...review.endIds.map((id) => `The subscription ${id} should have been ended.`),
    ...record.refunds
      .filter(({ asked }) => !asked)
      .map(({ paymentId }) => `The payment ${paymentId} is owed a refund.`),
  ];
}

async function compareWithProvider(ports: ServerPorts, stored: Account): Promise<Problems> {
  const { store, payments, clock, identity } = ports;
  const record = await readBookkeeping(store, stored.uid);
  const state = await fetchProviderState(payments, stored.uid, record.customerIds);
  const now = trustedTime(clock.billingNow(), state.asOf);
  const account = asOf(stored, now);
  const { entries } = await readAddOns(store, stored.uid);
  const plan = planSync(account, record, state, entries, now);
  const unpaid = await grantsWithNoPayment(payments, account, entries, record, state);
  const billed = state.subscriptions.some(({ status }) => status !== 'ended');
  const signInGone = billed && !(await identity.findByUid(stored.uid));
  const unseenDisputeIds = plan.record.lostDisputeIds.filter((id) => !record.lostDisputeIds.includes(id));
  return {
    mismatches: [
      ...workLeftFor(account, plan),
      ...unseenDisputeIds.map((id) => `The account is behind the provider: the dispute ${id} was lost.`),
      ...unpaid.mismatches,
      ...(signInGone ? [`The customer ${state.customerId} is still billed, but the user’s sign-in is gone.`] : []),
    ],
    notices: [...plan.findings.map(({ text }) => text), ...unpaid.notices, ...proAtNoCharge(account, state, now)],
  };
}

/** One account against its own entries, and against the provider. */
export async function auditAccount(ports: ServerPorts, uid: string): Promise<Problems> {
  const read = () => ports.store.get(userSubscriptions, uid);
  for (let attempt = 1; attempt <= MAX_ATTEMPTS; attempt++) {
    const stored = await read();
    if (!stored) return { mismatches: [], notices: [] };
    const balances = await compareWithEntries(ports, stored);
    const billing = await compareWithProvider(ports, stored.account);
    const mismatches = [...balances, ...billing.mismatches];
    // Users are active during an audit, so a difference counts only if the account did not change meanwhile.
    if (mismatches.length === 0 || sameData(await read(), stored)) return { ...billing, mismatches };
  }
  throw new Error('the account kept changing.');
}
