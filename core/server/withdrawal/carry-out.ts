import { statements } from '#ports/collections.ts';
import type { RefundLine, Statement } from '#ports/records/statement.ts';
import type { RefundOutcome } from '#ports/server/provider-records.ts';
import type { ServerPorts } from '#ports/server/server-ports.ts';
import { formatMoney } from '../../domain/format.ts';
import {
  balanceOwed,
  isDisputed,
  proLines,
  refundOf,
  withRefund,
  withSpends,
  type ProFacts,
} from '../../domain/withdrawal.ts';
import { findAccount } from '../accounts/account-store.ts';
import { beingDeleted, readBookkeeping, requireNoDeletion } from '../accounts/bookkeeping.ts';
import { cancelSubscription } from '../billing/cancel-and-renew.ts';
import { fetchProviderState } from '../billing/provider-state.ts';
import { syncBilling, syncIfPossible } from '../billing/sync-billing.ts';
import type { Job } from '../kit/jobs.ts';
import { finishDue } from '../kit/work-through-due.ts';
import { penFor } from '../mail/letter.ts';
import { queueMail } from '../mail/queue-mail.ts';
import { carryOut, placeOrder } from '../refunds/refund-orders.ts';
import { outcomeLetter } from './letters.ts';
import { readProFacts, readSpends, type StatedPro } from './purchases.ts';

/** The confirmed lines counted anew, with any payment that has been made since. */
function linesNow(facts: ProFacts | null, { refundsFrom }: StatedPro, confirmed: RefundLine[]): RefundLine[] {
  if (!facts) return [];
  return proLines(facts, refundsFrom).flatMap((line) => {
    const known = confirmed.find(({ paymentId }) => paymentId === line.paymentId);
    if (!known && isDisputed(facts.payments.find(({ id }) => id === line.paymentId))) return [];
    // An earlier try may have made the refund already, which neither makes it smaller nor allows another if it fails.
    const before = { refundedCents: (known ?? line).refundedCents, failedRefunds: known?.failedRefunds ?? 0 };
    return withRefund({ ...line, ...before });
  });
}

async function readPro(ports: ServerPorts, uid: string, pro: StatedPro) {
  const { state } = await syncBilling(ports, uid);
  return readProFacts(ports.store, { uid, state }, pro);
}

/** Pro ends before its spends are counted, so that no credit can be spent that the refund has not allowed for. */
async function endPro(ports: ServerPorts, { uid, lines }: Statement, pro: StatedPro): Promise<RefundLine[]> {
  await ports.payments.endNow(pro.subscriptionId);
  const facts = await readPro(ports, uid, pro);
  // A deletion may have erased some of the entries meanwhile.
  await requireNoDeletion(ports.store, uid);
  return linesNow(facts, pro, lines);
}

/** With nobody waiting at the console, a refusal goes to Health. */
async function refund(ports: ServerPorts, uid: string, lines: RefundLine[]): Promise<RefundOutcome[]> {
  const outcomes: RefundOutcome[] = [];
  for (const { paymentId, paidCents, spentCents, refundCents, failedRefunds = 0 } of lines) {
    if (!paymentId || refundCents === 0) continue;
    const wish = { uid, totalCents: paidCents - spentCents, knownFailures: failedRefunds, endSubscriptionId: null };
    outcomes.push(await carryOut(ports, paymentId, await placeOrder(ports, paymentId, wish), { attended: false }));
  }
  return outcomes;
}

function describeRefund(amount: string, outcomes: RefundOutcome[], supportEmail: string): string {
  if (outcomes.length === 0) return 'There is nothing to refund.';
  if (outcomes.includes('refused')) {
    return `You are owed ${amount}, but our payment provider refused the refund. We have been told, and you can reach us at ${supportEmail}.`;
  }
  return `We have ordered your refund of ${amount}, and confirm it by mail.`;
}

async function openProStatements({ store }: ServerPorts, uid: string) {
  const all = await store.matching(statements, 'uid', uid);
  return all.flatMap(({ id, data: { pro, lines, outcome } }) => (pro && outcome === null ? [{ id, pro, lines }] : []));
}

/** For a deletion, while the provider still lists the writer's payments. */
export async function noteLastPayments(ports: ServerPorts, uid: string, customerIds: string[]): Promise<void> {
  const { payments, store } = ports;
  for (const { id, pro, lines } of await openProStatements(ports, uid)) {
    // Until it has ended, a switch that is under way can still add a payment.
    if (lines.length > 0) await payments.endNow(pro.subscriptionId);
    const state = await fetchProviderState(payments, uid, customerIds);
    const facts = await readProFacts(store, { uid, state }, pro);
    await store.transact(async (transaction) => {
      const [open, account] = await Promise.all([transaction.get(statements, id), findAccount(transaction, uid)]);
      if (!account || open?.outcome !== null) return;
      const found = linesNow(facts, pro, open.lines);
      if (found.length >= open.lines.length) transaction.set(statements, id, { ...open, lines: found });
    });
  }
}

/** For a deletion, between removing the account, which ends its spending, and erasing its entries. */
export async function countLastSpends(ports: ServerPorts, uid: string): Promise<void> {
  for (const { id, pro } of await openProStatements(ports, uid)) {
    const spends = await readSpends(ports.store, uid, pro, pro.refundsFrom);
    await ports.store.transact(async (transaction) => {
      const open = await transaction.get(statements, id);
      if (open?.outcome === null) transaction.set(statements, id, { ...open, lines: withSpends(open.lines, spends) });
    });
  }
}

async function perform(
  ports: ServerPorts,
  id: string,
  statement: Statement,
): Promise<Pick<Statement, 'lines'> & { outcome: string }> {
  const { uid, wish, pro, currency } = statement;
  const account = await findAccount(ports.store, uid);
  const { deletion } = await readBookkeeping(ports.store, uid);
  // A deletion ends Pro by itself, and leaves its count of the spends in the statement.
  if (pro && deletion && !deletion.finishedAt) throw beingDeleted();
  const isLive = account !== null && !deletion;
  if (pro && isLive && wish === 'cancel') {
    const facts = await readPro(ports, uid, pro);
    if (!facts || proLines(facts, pro.refundsFrom).length === 0) {
      const runs = facts && facts.subscription.status !== 'ended';
      const canceled = runs ? await cancelSubscription(ports)({ uid }, pro) : null;
      return { lines: [], outcome: canceled?.message ?? 'Your subscription has ended.' };
    }
  }
  const lines =
    pro && isLive ? await endPro(ports, statement, pro) : ((await ports.store.get(statements, id)) ?? statement).lines;
  const outcomes = await refund(ports, uid, lines);
  const balanceCents = isLive ? balanceOwed(lines) : 0;
  if (pro && balanceCents > 0) await ports.payments.restoreBalanceUpTo(pro.subscriptionId, balanceCents);
  if (isLive) await syncIfPossible(ports, uid);
  const ended = pro ? 'Pro has ended.' : 'What was left of those credits is removed.';
  const amount = formatMoney(refundOf(lines), currency);
  const balance =
    balanceCents > 0 &&
    `${formatMoney(balanceCents, currency)} is back in your credit balance, and comes off your next payment for Pro.`;
  const refunded =
    (outcomes.length > 0 || !balance) && describeRefund(amount, outcomes, ports.config.brand.supportEmail);
  const outcome = [ended, refunded, balance].filter(Boolean).join(' ');
  // A refund has its own mail. For anything else, the writer may have left the page before this answer.
  if (isLive && (balance || outcomes.includes('refused'))) {
    await queueMail(ports, { uid, fact: `owed-${id}`, letter: outcomeLetter(penFor(ports.config), wish, outcome) });
  }
  return { lines, outcome };
}

/** Resolves to what has been done, in words for the writer. Every step can be repeated. */
export async function carryOutStatement(ports: ServerPorts, id: string, statement: Statement): Promise<string> {
  if (statement.outcome !== null) return statement.outcome;
  const done = await perform(ports, id, statement);
  await ports.store.transact((transaction) => {
    transaction.set(statements, id, { ...statement, ...done, dueAt: null });
    return Promise.resolve();
  });
  return done.outcome;
}

export const statementsJob: Job = {
  name: 'finish withdrawals',
  run(ports) {
    // One writer's statements take turns, since side by side each would make the other's sync start over.
    const lastTurns = new Map<string, Promise<unknown>>();
    return finishDue(ports, statements, (id, statement) => {
      const turn = Promise.allSettled([lastTurns.get(statement.uid)]).then(() =>
        carryOutStatement(ports, id, statement),
      );
      lastTurns.set(statement.uid, turn);
      return turn;
    });
  },
};
