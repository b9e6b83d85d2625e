import type { Account } from '#ports/records/account.ts';
import type { Bookkeeping } from '#ports/records/server-documents.ts';
import { addDays } from '../../domain/calendar.ts';
import { lotsOf, type AddOnEntries } from '../../domain/ledger/add-ons.ts';
import { decide } from '../../domain/ledger/decide.ts';
import type { Decision } from '../../domain/ledger/decision.ts';
import { followDisputes, isBlocked } from '../../domain/ledger/disputes.ts';
import { billingNotesOf } from '../../domain/ledger/offers.ts';
import { includesRefund, ranSideBySide, type Refund } from '../../domain/ledger/paid-twice.ts';
import { reviewSubscriptions, type Review } from '../../domain/ledger/provider-review.ts';
import { doubledPayments, reportItems, type Finding } from '../../domain/ledger/report.ts';
import { moneyNews, REMEMBERED_DAYS, type MoneyFact } from './money-news.ts';
import type { ProviderState } from './provider-state.ts';

export interface SyncPlan {
  review: Review;
  decision: Decision;
  /** The bookkeeping with what this sync has learned. */
  record: Bookkeeping;
  findings: Finding[];
  /** What has happened to the writer's payments, and they have not been told. */
  news: MoneyFact[];
  /** Whether the provider still has to end a subscription or be asked for a refund. */
  correcting: boolean;
}

/** A refund is asked for once, unless more becomes owed. If that is refused, or fails later, the operator is told. */
export function withNewRefunds(known: Bookkeeping['refunds'], owed: Refund[]): Bookkeeping['refunds'] {
  const added = owed.filter((refund) => !known.some((each) => includesRefund(each, refund)));
  const standing = known.filter((refund) => !added.some((each) => includesRefund(each, refund)));
  return [...standing, ...added.map((refund) => ({ ...refund, asked: false }))];
}

/** Forgets what can never matter again, so that the record does not grow with every purchase. */
function withoutFinished(record: Bookkeeping, { subscriptions, payments }: ProviderState, now: Date): Bookkeeping {
  const longAgo = addDays(now, -REMEMBERED_DAYS);
  const ranAlone = (id: string) => {
    const ended = subscriptions.find((each) => each.id === id && each.endedAt && each.endedAt < longAgo);
    return ended && !subscriptions.some((other) => ranSideBySide(ended, other));
  };
  const hasArrived = ({ paymentId, totalCents }: Refund) =>
    payments.some(
      ({ id, refundedCents, refunds }) =>
        id === paymentId && refundedCents >= totalCents && refunds.every(({ at }) => at < longAgo),
    );
  return {
    ...record,
    settledIds: record.settledIds.filter((id) => !ranAlone(id)),
    ...(record.promisedRefunds && { promisedRefunds: record.promisedRefunds.filter((each) => !hasArrived(each)) }),
  };
}

export const reviewOf = (account: Account, stored: Bookkeeping, state: ProviderState, now: Date): Review =>
  reviewSubscriptions(state.subscriptions, stored.duplicateIds, now, {
    payments: state.payments,
    settledIds: stored.settledIds,
    refunds: stored.refunds,
    account,
  });

/** All that a sync would do, given what is stored and what the provider says. It is pure, so the audit can ask too. */
export function planSync(
  account: Account,
  stored: Bookkeeping,
  state: ProviderState,
  addOnEntries: AddOnEntries,
  now: Date,
): SyncPlan {
  const { customerId, packs } = state;
  const review = reviewOf(account, stored, state, now);
  const { granting, onHold, duplicateIds, settledIds, unpaid, endIds } = review;
  const ending = duplicateIds.length + unpaid.length + endIds.length > 0;
  const refunds = withNewRefunds(stored.refunds, review.refunds);
  const { news, told, newsDueAt } = moneyNews(state, { ...stored, refunds }, now);
  const learned = {
    ...stored,
    duplicateIds,
    settledIds,
    refunds,
    told,
    newsDueAt,
    ...followDisputes(stored, state.disputes),
  };
  const record = withoutFinished(learned, state, now);
  const billingNotes = billingNotesOf(state, granting?.subscription.id, isBlocked(record));
  const decision = decide(
    account,
    { type: 'sync', customerId, granting, packs, addOnEntries, onHold, billingNotes, ending },
    now,
  );
  // A failed renewal loses its own grace when another subscription takes its place, so the next round ends it.
  const endsNext = Boolean(account.onHold) && reviewOf(decision.account, stored, state, now).unpaid.length > 0;
  const correcting = ending || endsNext || refunds.some(({ asked }) => !asked);
  const findings = [
    ...reportItems(state, record, lotsOf([...addOnEntries, ...decision.entries]), now),
    ...(correcting ? [] : doubledPayments(state, record)),
  ];
  return { review, decision, record, findings, news, correcting };
}
