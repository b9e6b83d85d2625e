import type { Account } from '#ports/records/account.ts';
import type { Choice, RefundLine } from '#ports/records/statement.ts';
import type { PaidPack, ProviderSubscription } from '#ports/server/payments.ts';
import type { PaidPeriod, Payment } from '#ports/server/provider-records.ts';
import { addMs, DAY_MS } from './calendar.ts';
import { leftOf, standing, type Lots } from './ledger/add-ons.ts';
import { lotOfPack } from './ledger/packs.ts';
import { planOf, WITHDRAWAL_DAYS } from './plans.ts';
import { localDayNumber, wallClock } from './time-zones.ts';

const MONTH_MS = (365.25 * DAY_MS) / 12;

/** The law does not count the day of the purchase, and the last day runs to the buyer's midnight. */
export function withdrawalDeadline(paidAt: Date, timeZone = 'UTC'): Date {
  const midnightMs = (localDayNumber(paidAt, timeZone) + WITHDRAWAL_DAYS + 1) * DAY_MS;
  const offsetAt = (ms: number) => wallClock(new Date(ms), timeZone).getTime() - ms;
  // Asked twice, since the clocks may change between the two midnights.
  return new Date(midnightMs - offsetAt(midnightMs - offsetAt(midnightMs)) - 1);
}

/** The bank has that money, or may yet take it, so it cannot be refunded as well. */
export const isDisputed = (payment?: Payment) => Boolean(payment?.disputes.some(({ status }) => status !== 'won'));

export const withRefund = (line: Omit<RefundLine, 'refundCents'>): RefundLine => ({
  ...line,
  refundCents: Math.max(0, line.paidCents - line.spentCents - line.refundedCents),
});

type Basis = Omit<RefundLine, 'spent' | 'spentCents' | 'refundCents'>;

/** The share of an amount that has been used, rounded down in the writer's favor. */
const usedOf = (cents: number, { credits, elapsedShare = 0 }: Basis, spent: number): number =>
  Math.floor(Math.max(spent === 0 ? 0 : (cents * spent) / credits, cents * elapsedShare));

const withSpent = (line: Basis, spent: number): RefundLine =>
  withRefund({ ...line, spent, spentCents: usedOf(line.paidCents, line, spent) });

function lineFor(payment: Payment | undefined, paidAt: Date, credits: number, spent: number): RefundLine {
  const { id: paymentId = null, amountCents: paidCents = 0, refundedCents = 0, refunds = [] } = payment ?? {};
  const failedRefunds = refunds.filter(({ status }) => status === 'failed').length;
  const line = { paymentId, paidAt, paidCents, credits, refundedCents, ...(failedRefunds > 0 && { failedRefunds }) };
  return withSpent(line, spent);
}

/** What is owed beside the refunds: the unused share of what a credit balance has paid. */
export const balanceOwed = (lines: RefundLine[]): number =>
  lines.reduce((sum, { balanceCents = 0, ...line }) => sum + balanceCents - usedOf(balanceCents, line, line.spent), 0);

export const refundOf = (lines: RefundLine[]): number => lines.reduce((sum, { refundCents }) => sum + refundCents, 0);

/** A plan credit that was spent and not released. */
export interface Spend {
  at: Date;
  /** The credits that its month was given, and when that month began. */
  limit: number;
  refilledAt: Date;
}

/** A subscription, with what its credits have been used for. */
export interface ProFacts {
  subscription: ProviderSubscription;
  payments: Payment[];
  /** Of the latest month. */
  monthlyCredits: number;
  spends: Spend[];
}

const paymentFor = ({ paymentId }: PaidPeriod, payments: Payment[]) => payments.find(({ id }) => id === paymentId);

const paidAtOf = (period: PaidPeriod, payments: Payment[]) => paymentFor(period, payments)?.paidAt ?? period.start;

type Span = Pick<RefundLine, 'paidAt' | 'nextPaidAt' | 'nextIsSwitch' | 'switchedAt'>;

/** A spend counts against the latest payment before it. But a switch brings no credits until the next refill. */
const spendsOf = (spends: Spend[], { paidAt, nextPaidAt, nextIsSwitch, switchedAt }: Span): Spend[] =>
  spends
    .filter(({ at, refilledAt }) => at >= paidAt && !(switchedAt && refilledAt <= switchedAt))
    .filter(({ at, refilledAt }) => !nextPaidAt || at < nextPaidAt || (nextIsSwitch && refilledAt <= nextPaidAt));

/** Of two counts the higher stays, since entries can be erased. */
export const withSpends = (lines: RefundLine[], spends: Spend[]): RefundLine[] =>
  lines.map((line) => {
    const counted = spendsOf(spends, line).length;
    return withSpent(line, Math.max(line.spent, Math.min(counted, line.credits)));
  });

const costAnything = ({ paymentId, balanceCents }: PaidPeriod) => Boolean(paymentId ?? balanceCents);

const cutsShort = (year: PaidPeriod, month?: PaidPeriod): boolean =>
  month?.cycle === 'monthly' && year.cycle === 'annual' && year.start < month.end;

/**
 * The periods that were paid from a moment on, in the order of their payments. An invoice can be paid after a later one,
 * which is then among them while it runs. If the first is a switch to annual, the month that it cut short comes before
 * it, since its rest went into the price.
 */
export function periodsFrom({ subscription, payments }: Pick<ProFacts, 'subscription' | 'payments'>, from: Date) {
  const all = subscription.paidPeriods.map((period, index, periods) => ({
    ...period,
    paidAt: paidAtOf(period, payments),
    isSwitch: cutsShort(period, periods[index - 1]),
  }));
  const first = all.findIndex(({ paidAt }) => paidAt >= from);
  const periods: ((typeof all)[number] & { elapsedShare?: number })[] = all
    .filter(({ paidAt, end }, index) => paidAt >= from || (first >= 0 && index > first && end > from))
    .toSorted((a, b) => +a.paidAt - +b.paidAt);
  const [year] = periods;
  const month = year && all[all.indexOf(year) - 1];
  if (!month || !year.isSwitch || periods.includes(month) || !costAnything(month) || !costAnything(year))
    return periods;
  const elapsedShare = (+year.start - +month.start) / (+month.end - +month.start);
  return [{ ...month, elapsedShare }, ...periods];
}

/** The refunds of those periods. */
export function proLines(facts: ProFacts, from: Date): RefundLine[] {
  const lines = periodsFrom(facts, from).map((period, index, periods) => {
    const next = periods[index + 1];
    const { start, end, paidAt, elapsedShare, balanceCents } = period;
    const months = Math.max(1, Math.round((end.getTime() - start.getTime()) / MONTH_MS));
    const switched = periods.slice(0, index + 1).findLast(({ isSwitch }) => isSwitch);
    const span = {
      paidAt,
      ...(next && { nextPaidAt: next.paidAt }),
      ...(next?.isSwitch && { nextIsSwitch: true }),
      ...(switched && { switchedAt: switched.paidAt }),
    };
    // The allowance may have changed since. Of two months, the larger limit is in the writer's favor.
    const limit = spendsOf(facts.spends, span).reduce((most, each) => Math.max(most, each.limit), 0);
    return {
      ...lineFor(paymentFor(period, facts.payments), paidAt, months * (limit || facts.monthlyCredits), 0),
      ...span,
      ...(elapsedShare !== undefined && { elapsedShare }),
      ...(balanceCents && { balanceCents }),
    };
  });
  return withSpends(lines, facts.spends);
}

export const isCutShort = ({ elapsedShare }: RefundLine): boolean => elapsedShare !== undefined;

/** A month that was cut short goes back only together with the switch that follows it. */
function undisputedLines(facts: ProFacts, from: Date): RefundLine[] {
  const isOut = (line?: RefundLine) => isDisputed(facts.payments.find(({ id }) => id === line?.paymentId));
  return proLines(facts, from).filter((line, _, [, second]) => !isOut(line) && !(isCutShort(line) && isOut(second)));
}

/** A purchase, a switch to annual and an annual renewal can be withdrawn from. A monthly renewal cannot. */
function withdrawPro(facts: ProFacts, statedAt: Date, timeZone?: string): Choice[] {
  const { subscription, payments } = facts;
  const [first, ...later] = subscription.paidPeriods
    .filter(({ cycle }, index) => index === 0 || cycle === 'annual')
    .map((period) => paidAtOf(period, payments))
    .toSorted((a, b) => +a - +b)
    .filter((paidAt) => statedAt <= withdrawalDeadline(paidAt, timeZone));
  const lines = first ? undisputedLines(facts, first) : [];
  if (!first || lines.length === 0) return [];
  const { id, cycle, currency } = subscription;
  const until = withdrawalDeadline(first, timeZone);
  const lastUntil = withdrawalDeadline(later.at(-1) ?? first, timeZone);
  const deadlines = { until, ...(lastUntil > until && { lastUntil }) };
  return [
    {
      id: `withdraw-${id}`,
      wish: 'withdraw-pro',
      contract: planOf(cycle).name,
      ...deadlines,
      endsAt: null,
      lines,
      currency,
    },
  ];
}

/** A renewal that is charged between the statement and its confirmation goes back, so that the writer loses no day. */
export const justAfter = (statedAt: Date): Date => addMs(statedAt, 1);

function cancelPro(facts: ProFacts, account: Account, statedAt: Date, now: Date): Choice[] {
  const { id, status, cycle, currency, cancelAt, periodEnd, paidThrough } = facts.subscription;
  const lines = undisputedLines(facts, justAfter(statedAt));
  if (status === 'ended' || (cancelAt && cancelAt <= periodEnd && lines.length === 0)) return [];
  const endsAt = lines.length === 0 && paidThrough && paidThrough > now ? periodEnd : null;
  // A subscription can be canceled again after it is renewed.
  const choiceId = `cancel-${id}-${account.subscriptionChanges}`;
  return [{ id: choiceId, wish: 'cancel', contract: planOf(cycle).name, until: null, endsAt, lines, currency }];
}

export const packChoiceId = ({ sessionId }: PaidPack): string => `withdraw-${sessionId}`;

export interface Purchases {
  pro: ProFacts | null;
  packs: PaidPack[];
  payments: Payment[];
  lots: Lots;
}

function withdrawPack(pack: PaidPack, { payments, lots }: Purchases, account: Account, statedAt: Date): Choice[] {
  const payment = payments.find(({ packSessionId }) => packSessionId === pack.sessionId);
  const lot = lotOfPack(lots, pack);
  if (!payment || !lot || isDisputed(payment)) return [];
  const until = withdrawalDeadline(payment.paidAt, account.localDays?.timeZone);
  const left = statedAt <= until ? leftOf(lot, lots, account.bonusCredits) : 0;
  if (left === 0) return [];
  const lines = [lineFor(payment, payment.paidAt, lot.credits, standing(lot) - left)];
  const contract = `${lot.credits} add-on credits`;
  return [
    { id: packChoiceId(pack), wish: 'withdraw-pack', contract, until, endsAt: null, lines, currency: payment.currency },
  ];
}

/** What a writer who spoke at `statedAt` can cancel or withdraw from. */
export const choicesFor = (account: Account, purchases: Purchases, statedAt: Date, now: Date): Choice[] => [
  ...(purchases.pro ? withdrawPro(purchases.pro, statedAt, account.localDays?.timeZone) : []),
  ...purchases.packs.toReversed().flatMap((pack) => withdrawPack(pack, purchases, account, statedAt)),
  ...(purchases.pro ? cancelPro(purchases.pro, account, statedAt, now) : []),
];
