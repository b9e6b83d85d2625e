import type { ProviderSubscription } from '#ports/server/payments.ts';
import type { PaidPeriod, Payment } from '#ports/server/provider-records.ts';
import { earliest } from '../calendar.ts';
import { isChargedBack } from './disputes.ts';

/** What a payment's refunds should come to. */
export interface Refund {
  paymentId: string;
  totalCents: number;
}

type Span = Pick<PaidPeriod, 'start' | 'end'>;

const lengthOf = ({ start, end }: Span): number => Math.max(0, end.getTime() - start.getTime());

/** How much of the span lies inside any of the others, which may overlap each other. */
function coveredMs(span: Span, others: Span[]): number {
  let covered = 0;
  let from = span.start;
  for (const other of others.toSorted((a, b) => a.start.getTime() - b.start.getTime())) {
    const shared = { start: other.start > from ? other.start : from, end: earliest(other.end, span.end) };
    covered += lengthOf(shared);
    if (shared.end > from) from = shared.end;
  }
  return covered;
}

/** Whether all the paid time that has passed lies inside `cover`, so that a full refund leaves none of it unpaid. */
export const isCoveredSoFar = ({ paidPeriods = [] }: ProviderSubscription, cover: Span[], at: Date): boolean =>
  paidPeriods
    .map(({ start, end }) => ({ start, end: earliest(end, at) }))
    .every((span) => coveredMs(span, cover) === lengthOf(span));

const startedBeforeEndOf = ({ startedAt }: ProviderSubscription, { endedAt }: ProviderSubscription) =>
  !endedAt || startedAt <= endedAt;

/** Whether the two ran side by side and were paid for the same time. Subscribing again after an end is not that. */
export const paidTwice = (a: ProviderSubscription, b: ProviderSubscription): boolean =>
  a !== b &&
  startedBeforeEndOf(a, b) &&
  startedBeforeEndOf(b, a) &&
  (a.paidPeriods ?? []).some((period) => coveredMs(period, b.paidPeriods ?? []) > 0);

/** The share of an ended subscription's payments that others have paid for too. `keptId` pays for the time to come. */
function doubledShare(
  ended: ProviderSubscription,
  others: ProviderSubscription[],
  keptId: string | undefined,
  payments: Payment[],
): Refund[] {
  const paymentOf = ({ paymentId }: PaidPeriod) => payments.find(({ id }) => id === paymentId);
  const isStillPaid = (period: PaidPeriod) => {
    const payment = paymentOf(period);
    return !payment || (payment.refundedCents < payment.amountCents && !isChargedBack(payment));
  };
  const takenOver = others.some(({ id, paidPeriods }) => id === keptId && paidPeriods?.some(isStillPaid));
  const cover = others.flatMap(({ paidPeriods = [] }) => paidPeriods.filter(isStillPaid));
  return (ended.paidPeriods ?? []).filter(isStillPaid).flatMap((period) => {
    const payment = paymentOf(period);
    const rest = takenOver && ended.endedAt ? [{ start: ended.endedAt, end: period.end }] : [];
    const share = coveredMs(period, [...cover, ...rest]) / lengthOf(period);
    const totalCents = Math.round((payment?.amountCents ?? 0) * share);
    return payment && totalCents > payment.refundedCents ? [{ paymentId: payment.id, totalCents }] : [];
  });
}

/** Of two that were paid for the same time, the ended one gives that time back, or the younger if both have ended. */
export const refundsForDoubledTime = (oldestFirst: ProviderSubscription[], payments: Payment[], keptId?: string) =>
  oldestFirst.flatMap((each, index) => {
    if (each.status !== 'ended') return [];
    const others = oldestFirst.filter(
      (other, at) => paidTwice(each, other) && (other.status !== 'ended' || at < index),
    );
    return doubledShare(each, others, keptId, payments);
  });
