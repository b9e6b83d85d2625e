import type { Bookkeeping } from '#ports/records/server-documents.ts';
import { addDays, earliest } from '../../domain/calendar.ts';
import type { Letter, Part, Pen } from '../mail/letter.ts';
import type { ProviderState } from './provider-state.ts';
import { receiptFact } from './receipts.ts';
import { refundFacts } from './refund-letters.ts';

/** Something that has happened to a payment, which the writer is told once, whoever caused it. */
export interface MoneyFact {
  name: string;
  /** When the payment or the refund was made. */
  at: Date;
  /** False for what can happen long after `at`, such as a refund's failure. */
  happenedThen: boolean;
  notBefore?: Date;
  write: (pen: Pen) => Letter;
  /** The same words for the letter that confirms this purchase, if that goes out in the same sync. */
  enclosure?: { purchaseId: string; parts: (pen: Pen) => Part[] };
}

/** A refund can be pending for 30 days, and fail for 30 more. Nothing older changes, so nothing older is remembered. */
export const REMEMBERED_DAYS = 90;

/** The facts that are `news`, and what the bookkeeping should remember as `told` once they are mailed. */
export function moneyNews(state: ProviderState, { told, syncedAt, refunds }: Bookkeeping, now: Date) {
  const facts: MoneyFact[] = state.payments.flatMap((payment) => [
    receiptFact(payment, state),
    ...refundFacts(payment, refunds),
  ]);
  // Formats 1 and 2 have no such list. What happened before their last sync is no news.
  const isKnown = ({ name, at, happenedThen }: MoneyFact) =>
    told ? told.includes(name) : happenedThen && syncedAt !== null && at <= syncedAt;
  const waiting = facts.filter((fact) => fact.notBefore && now < fact.notBefore && !isKnown(fact));
  const since = (moment: Date) =>
    facts.filter((fact) => fact.at >= addDays(moment, -REMEMBERED_DAYS) && !waiting.includes(fact));
  return {
    news: since(earliest(now, syncedAt)).filter((fact) => !isKnown(fact)),
    // The next sync looks back from this one's `syncedAt`, which can be a little before `now`.
    told: since(addDays(now, -1)).map(({ name }) => name),
    newsDueAt: waiting[0]?.notBefore ?? null,
  };
}
