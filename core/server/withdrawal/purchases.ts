import type { Account } from '#ports/records/account.ts';
import type { Choice, Statement } from '#ports/records/statement.ts';
import type { ServerPorts } from '#ports/server/server-ports.ts';
import type { StorePort } from '#ports/server/store.ts';
import { addDays, earliest } from '../../domain/calendar.ts';
import { lotsOf } from '../../domain/ledger/add-ons.ts';
import { runOf } from '../../domain/ledger/decision.ts';
import { isSpentFrom } from '../../domain/ledger/spending.ts';
import { WITHDRAWAL_DAYS } from '../../domain/plans.ts';
import { choicesFor, periodsFrom, type ProFacts, type Spend } from '../../domain/withdrawal.ts';
import { findAccount } from '../accounts/account-store.ts';
import type { ProviderState } from '../billing/provider-state.ts';
import { readAddOns } from '../billing/read-add-ons.ts';
import { syncBilling } from '../billing/sync-billing.ts';
import { newestEntries } from '../kit/pages.ts';
import { countCall } from '../kit/rate-limit.ts';

export type StatedPro = NonNullable<Statement['pro']>;

/** The run and size of the latest Pro allowance, which a subscription that is on hold has left behind. */
export function proAllowanceOf({ subscription, allowance, lapsedPro }: Account, now: Date) {
  const latest = subscription ? allowance : (lapsedPro?.allowance ?? allowance);
  return { run: runOf(latest), runEndsAt: now, limit: latest.limit };
}

export async function readSpends(store: StorePort, uid: string, pro: StatedPro, since: Date): Promise<Spend[]> {
  const entries = await newestEntries(store, uid, ['usage', 'usage_release'], since);
  const released = new Set(entries.flatMap(({ data }) => (data.type === 'usage' ? [] : [data.metadata.requestId])));
  return entries
    .map(({ data }) => data)
    .filter((entry) => isSpentFrom(pro, entry) && !released.has(entry.metadata.requestId))
    .map(({ timestamp, metadata }) => ({
      at: timestamp,
      limit: Number(metadata.limit ?? pro.limit),
      refilledAt: new Date(metadata.refilledMs ?? timestamp),
    }));
}

export async function readProFacts(
  store: StorePort,
  { uid, state }: { uid: string; state: ProviderState },
  pro: StatedPro,
): Promise<ProFacts | null> {
  const subscription = state.subscriptions.find(({ id }) => id === pro.subscriptionId);
  if (!subscription) return null;
  const [first] = periodsFrom({ subscription, payments: state.payments }, pro.refundsFrom);
  const spends = await readSpends(store, uid, pro, earliest(pro.refundsFrom, first?.paidAt ?? null));
  return { subscription, payments: state.payments, monthlyCredits: pro.limit, spends };
}

/** A canceled month can reach its end between a statement and its confirmation. */
const ranOutSince = ({ lapsedPro }: Account, { subscriptions }: ProviderState, statedAt: Date) =>
  subscriptions.find(
    ({ id, endedAt, periodEnd }) =>
      id === lapsedPro?.subscriptionId && endedAt && endedAt >= periodEnd && endedAt > statedAt,
  )?.id;

/** What the provider says now of a writer's purchases. `null` for someone who has never been to a checkout. */
export async function readPurchases(ports: ServerPorts, uid: string, statedAt: Date) {
  const known = await findAccount(ports.store, uid);
  if (!known?.customerId && !known?.packsBought) return null;
  await countCall(ports)(uid, 'readBilling');
  const { account, state } = await syncBilling(ports, uid);
  const subscriptionId =
    account.subscription?.id ?? account.onHold?.subscriptionId ?? ranOutSince(account, state, statedAt);
  // The day of the purchase does not count, and the clocks may have changed.
  const refundsFrom = addDays(statedAt, -WITHDRAWAL_DAYS - 2);
  const allowance = proAllowanceOf(account, ports.clock.billingNow());
  const [pro, addOns] = await Promise.all([
    subscriptionId ? readProFacts(ports.store, { uid, state }, { subscriptionId, ...allowance, refundsFrom }) : null,
    readAddOns(ports.store, uid),
  ]);
  const purchases = { pro, packs: state.packs, payments: state.payments, lots: lotsOf(addOns.entries) };
  return { account, addOns, purchases };
}

export async function listChoices(ports: ServerPorts, uid: string, statedAt: Date): Promise<Choice[]> {
  const read = await readPurchases(ports, uid, statedAt);
  return read ? choicesFor(read.account, read.purchases, statedAt, ports.clock.billingNow()) : [];
}
