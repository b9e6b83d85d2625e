import type { ProviderSubscription } from '#ports/server/payments.ts';
import type { PaidPeriod, Payment } from '#ports/server/provider-records.ts';
import { earliest } from '../calendar.ts';
import { isChargedBack } from './disputes.ts';

/** What a payment's refunds should come to. */
export interface Refund {
  paymentId: string;
  totalCents: number;
}

export const includesRefund = (whole: Refund, part: Refund): boolean =>
  whole.paymentId === part.paymentId && whole.totalCents >= part.totalCents;

/** The payments as they will stand once these refunds have been made. */
export const onceRefunded = (payments: Payment[], refunds: Refund[]): Payment[] =>
  payments.map((payment) => {
    const totals = refunds.filter(({ paymentId }) => paymentId === payment.id).map(({ totalCents }) => totalCents);
    return { ...payment, refundedCents: Math.max(payment.refundedCents, ...totals) };
  });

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
export const isCoveredSoFar = ({ paidPeriods }: ProviderSubscription, cover: Span[], at: Date): boolean =>
  paidPeriods
    .map(({ start, end }) => ({ start, end: earliest(end, at) }))
    .every((span) => coveredMs(span, cover) === lengthOf(span));

const startedBeforeEndOf = ({ startedAt }: ProviderSubscription, { endedAt }: ProviderSubscription) =>
  !endedAt || startedAt <= endedAt;

export const ranSideBySide = (a: ProviderSubscription, b: ProviderSubscription): boolean =>
  a !== b && startedBeforeEndOf(a, b) && startedBeforeEndOf(b, a);

/** Whether the two ran side by side and were paid for the same time. Subscribing again after an end is not that. */
export const paidTwice = (a: ProviderSubscription, b: ProviderSubscription): boolean =>
  ranSideBySide(a, b) && a.paidPeriods.some((period) => coveredMs(period, b.paidPeriods) > 0);

/** The subscription that is kept, and the moment from which it alone pays for Pro. */
export interface Successor {
  id: string;
  from: Date;
  /** False if it is unpaid and not about to be charged. It then takes over only a period that it paid a part of. */
  isSound: boolean;
}

/** The share of an ended subscription's payments that others have paid for too, or that its successor will. */
function doubledShare(
  ended: ProviderSubscription,
  others: ProviderSubscription[],
  successor: Successor | undefined,
  payments: Payment[],
): Refund[] {
  const paymentOf = ({ paymentId }: PaidPeriod) => payments.find(({ id }) => id === paymentId);
  const isStillPaid = (period: PaidPeriod) => {
    const payment = paymentOf(period);
    return !payment || (payment.refundedCents < payment.amountCents && !isChargedBack(payment));
  };
  const successorPaid = others.find(({ id }) => id === successor?.id)?.paidPeriods.filter(isStillPaid) ?? [];
  const cover = others.flatMap(({ paidPeriods }) => paidPeriods.filter(isStillPaid));
  return ended.paidPeriods.filter(isStillPaid).flatMap((period) => {
    const payment = paymentOf(period);
    const takenOver = successor?.isSound ? successorPaid.length > 0 : coveredMs(period, successorPaid) > 0;
    const rest = takenOver && successor ? [{ start: successor.from, end: period.end }] : [];
    const share = coveredMs(period, [...cover, ...rest]) / lengthOf(period);
    const totalCents = Math.round((payment?.amountCents ?? 0) * share);
    return payment && totalCents > payment.refundedCents ? [{ paymentId: payment.id, totalCents }] : [];
  });
}

/** Whether `other` was paid after the end of `ended` for time before it, as a renewal is that had failed. */
const wasPaidAfterEndOf = ({ endedAt }: ProviderSubscription, other: ProviderSubscription, payments: Payment[]) =>
  other.paidPeriods.some(
    ({ start, paymentId }) =>
      endedAt && start < endedAt && payments.some(({ id, paidAt }) => id === paymentId && paidAt >= endedAt),
  );

/**
 * Of two that were paid for the same time, the ended one gives that time back, or the younger if both have ended.
 * A settled one may have given its time back, so it covers no other. It gives more if a late payment doubles more.
 */
export function refundsForDoubledTime(
  oldestFirst: ProviderSubscription[],
  settledIds: string[],
  payments: Payment[],
  successor?: Successor,
): Refund[] {
  const unsettled = oldestFirst.filter(({ id }) => !settledIds.includes(id));
  return oldestFirst.flatMap((each) => {
    if (each.status !== 'ended') return [];
    const doubling = unsettled.filter((other) => paidTwice(each, other));
    if (settledIds.includes(each.id)) {
      const isDoubledAnew = doubling.some((other) => wasPaidAfterEndOf(each, other, payments));
      return isDoubledAnew ? doubledShare(each, doubling, successor, payments) : [];
    }
    const isOlder = (other: ProviderSubscription) => unsettled.indexOf(other) < unsettled.indexOf(each);
    const others = doubling.filter((other) => other.status !== 'ended' || isOlder(other));
    return doubledShare(each, others, successor, payments);
  });
}

/** Each charged period as far as its subscription ran, with the time that its refunds and a cent of rounding stand for. */
const chargedTime = ({ id, paidPeriods, endedAt }: ProviderSubscription, payments: Payment[]) =>
  paidPeriods.flatMap((period) => {
    const payment = payments.find((each) => each.id === period.paymentId);
    if (!payment || isChargedBack(payment)) return [];
    const returnedMs = (lengthOf(period) * (payment.refundedCents + 1)) / payment.amountCents;
    return [{ id, start: period.start, end: earliest(period.end, endedAt), payment, returnedMs }];
  });

/** The pairs of payments that bought the same time, where neither has been refunded for it. */
export function stillPaidTwice(subscriptions: ProviderSubscription[], payments: Payment[]): [Payment, Payment][] {
  if (subscriptions.length < 2) return [];
  const spans = subscriptions.flatMap((each) => chargedTime(each, payments));
  return spans.flatMap((later, index) =>
    spans
      .slice(0, index)
      .filter((other) => other.id !== later.id && coveredMs(later, [other]) > other.returnedMs + later.returnedMs)
      .map((other): [Payment, Payment] => [other.payment, later.payment]),
  );
}
