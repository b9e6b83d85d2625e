import type { Bookkeeping, ReportItem } from '#ports/records/server-documents.ts';
import type { PaidPack, ProviderSubscription } from '#ports/server/payments.ts';
import type { Hold, Oddity, Payment } from '#ports/server/provider-records.ts';
import { earliest } from '../calendar.ts';
import { formatMoney } from '../format.ts';
import { CURRENCY } from '../plans.ts';
import type { Lots } from './add-ons.ts';
import { graceEnd } from './allowance.ts';
import { isChargedBack } from './disputes.ts';
import { creditsWorth, lotOfPack } from './packs.ts';
import { onceRefunded, stillPaidTwice } from './paid-twice.ts';

export type Finding = Omit<ReportItem, 'since'>;

interface Billing {
  customerId: string | null;
  subscriptions: ProviderSubscription[];
  packs: PaidPack[];
  payments: Payment[];
  creditBalanceCents: number;
}

const HOLDS: Record<Hold, string> = {
  paused: 'has its collection paused',
  invoices: 'is billed by invoices sent by mail',
  trial: 'is on a trial given in the dashboard',
  'written-off': 'has an invoice that was voided or marked uncollectible',
  unknown: 'is unpaid for a reason that is not understood',
};

const ODDITIES: Record<Oddity, string> = {
  quantity: 'has a quantity other than one',
  'several-items': 'has several items',
  'other-product': 'is for a product that is not Pro',
  'other-interval': 'is billed neither monthly nor yearly',
  'other-schedule': 'has a schedule that was made in the dashboard',
};

function aboutSubscription({ id, status, paidThrough, hold, oddities }: ProviderSubscription, now: Date) {
  if (status === 'ended') return [];
  const finding = (kind: string, words: string) => ({ kind, subjectId: id, text: `The subscription ${id} ${words}.` });
  const unexplained = status === 'active' && (paidThrough === null || now >= graceEnd(paidThrough));
  const reason = hold ?? (unexplained ? 'unknown' : null);
  return [...(reason ? [finding(reason, HOLDS[reason])] : []), ...oddities.map((odd) => finding(odd, ODDITIES[odd]))];
}

/** The most that the refunds have come to at any moment. */
function mostSentCents({ refunds }: Payment): number {
  const totals = refunds.map(({ amountCents, at }, index) =>
    refunds
      .slice(0, index)
      .filter(({ failedAt }) => !failedAt || failedAt > at)
      .reduce((sum, earlier) => sum + earlier.amountCents, amountCents),
  );
  return Math.max(0, ...totals);
}

/** What has been promised or sent, and has not arrived. */
export function refundOwedCents(payment: Payment, { refunds, promisedRefunds = [] }: Bookkeeping): number {
  if (isChargedBack(payment)) return 0;
  const ordered = [...promisedRefunds, ...refunds.filter(({ asked }) => asked)];
  const promised = ordered.filter(({ paymentId }) => paymentId === payment.id).map(({ totalCents }) => totalCents);
  // Whoever made a refund that has failed, the writer has been told that the money is still theirs.
  const owed = Math.max(0, ...promised, mostSentCents(payment));
  return Math.max(0, owed - payment.refundedCents);
}

function aboutPayment(payment: Payment, record: Bookkeeping): Finding[] {
  const { id, amountCents, refundedCents, currency, subscriptionId, packSessionId } = payment;
  const named = `The payment ${id} of ${formatMoney(amountCents, currency)}`;
  const findings = payment.disputes
    .filter((dispute) => dispute.status !== 'won' && !record.liftedDisputeIds.includes(dispute.id))
    .map(({ id: subjectId, status }) => ({
      kind: `dispute-${status}`,
      subjectId,
      text: `${named} has a dispute that is ${status}.${status === 'lost' ? ' Purchases are blocked.' : ''}`,
    }));
  if (isChargedBack(payment)) return findings;
  const owedCents = refundOwedCents(payment, record);
  if (owedCents > 0) {
    const text = `${named} is owed a refund of ${formatMoney(owedCents, currency)}, which was refused or failed.`;
    findings.push({ kind: 'refund-refused', subjectId: id, text });
  }
  if (!subscriptionId && !packSessionId && refundedCents < amountCents) {
    findings.push({ kind: 'other-payment', subjectId: id, text: `${named} is for neither Pro nor a pack.` });
  }
  return findings;
}

/** A sync refunds a late charge while the subscription runs. After its end, only the operator can say what is fair. */
export function paidTooLate({ subscriptions, payments }: Pick<Billing, 'subscriptions' | 'payments'>): Payment[] {
  return payments.filter((payment) => {
    const { endedAt, cancelRequestedAt, paidPeriods } =
      subscriptions.find(({ id }) => id === payment.subscriptionId) ?? {};
    if (!endedAt || payment.refundedCents >= payment.amountCents || isChargedBack(payment)) return false;
    const start = paidPeriods?.find(({ paymentId }) => paymentId === payment.id)?.start;
    const cancelledAt = start && cancelRequestedAt && cancelRequestedAt >= start ? cancelRequestedAt : null;
    return payment.paidAt > earliest(endedAt, cancelledAt);
  });
}

const aboutLatePayment = ({ id, amountCents, currency }: Payment): Finding => ({
  kind: 'late-payment',
  subjectId: id,
  text: `The payment ${id} of ${formatMoney(amountCents, currency)} came after its subscription was canceled or had ended.`,
});

/**
 * What is still paid twice once a sync has made its corrections: one of the two is on hold or unusual, or a refund
 * made by hand has failed. A refund of ours that did not go through is an item of its own.
 */
export function doubledPayments({ subscriptions, payments }: Billing, { refunds }: Bookkeeping): Finding[] {
  const pro = subscriptions.filter(({ oddities }) => !oddities.includes('other-product'));
  const findings = stillPaidTwice(pro, onceRefunded(payments, refunds)).map(([first, { id }]) => ({
    kind: 'paid-twice',
    subjectId: id,
    text: `The payments ${first.id} and ${id} are for the same time, on two subscriptions.`,
  }));
  return findings.filter(({ subjectId }, index) => subjectId !== findings[index - 1]?.subjectId);
}

function aboutPack(pack: PaidPack, lots: Lots): Finding[] {
  const lot = lotOfPack(lots, pack);
  if (!lot || lot.revoked <= creditsWorth(pack.refundedCents, pack, lot)) return [];
  const text = `Credits of the pack ${pack.sessionId} were removed for a refund that has failed or is still to be made.`;
  return [{ kind: 'refund-failed', subjectId: pack.sessionId, text }];
}

function aboutBalance({ customerId, creditBalanceCents }: Billing): Finding[] {
  if (!customerId || creditBalanceCents === 0) return [];
  const amount = formatMoney(Math.abs(creditBalanceCents), CURRENCY);
  const text = `The customer ${customerId} ${creditBalanceCents > 0 ? 'has a credit' : 'owes a'} balance of ${amount}.`;
  return [{ kind: 'balance', subjectId: customerId, text }];
}

/** What the operator should know about one user's billing. None of it is a fault in the account. */
export const reportItems = (billing: Billing, record: Bookkeeping, lots: Lots, now: Date): Finding[] => [
  ...billing.subscriptions.flatMap((subscription) => aboutSubscription(subscription, now)),
  ...billing.payments.flatMap((payment) => aboutPayment(payment, record)),
  ...paidTooLate(billing).map(aboutLatePayment),
  ...billing.packs.flatMap((pack) => aboutPack(pack, lots)),
  ...aboutBalance(billing),
];
