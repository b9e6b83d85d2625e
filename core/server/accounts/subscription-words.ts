import type { BillingNotes, Subscription } from '#ports/records/account.ts';
import { describeBalance, formatMoney } from '../../domain/format.ts';
import { graceEnd } from '../../domain/ledger/allowance.ts';
import { paths } from '../../domain/paths.ts';
import { planOf, RIGHT_TO_WITHDRAW } from '../../domain/plans.ts';
import { discountEndOf, nextListCents } from '../../domain/promotions.ts';
import { renewalTax, taxWords } from '../../domain/tax.ts';
import type { Part, Pen } from '../mail/letter.ts';

// How a subscription stands, in the sentences that several letters share.

function billingTerms({ day }: Pen, subscription: Subscription, { endsAt }: BillingNotes): string {
  const { cycle, nextCycle, currency, periodEnd, nextCharge } = subscription;
  const discountEndsAt = discountEndOf(subscription);
  const plan = planOf(nextCycle ?? cycle);
  const listCents = nextListCents(subscription);
  const cents = nextCharge?.amountCents ?? listCents;
  const tax = taxWords(renewalTax(subscription));
  const price = `${formatMoney(cents, currency)}${tax}`;
  const renews = `Your subscription renews automatically on ${day(periodEnd)}, at ${price}`;
  const until = endsAt ? `until it ends on ${day(endsAt)}, unless you cancel sooner` : 'until you cancel';
  const ends = discountEndsAt && `Your discount ends on ${day(discountEndsAt)}`;
  if (cents >= listCents) return `${renews} every ${plan.interval}, ${until}.${ends ? ` ${ends}.` : ''}`;
  // A discount may not last, so its price is promised for one renewal only.
  const later = ends
    ? `${ends}, and renewals from then on cost ${formatMoney(listCents, currency)}${tax}.`
    : 'We will tell you if the price changes.';
  return `${renews}, and then every ${plan.interval} ${until}. ${later}`;
}

export const renewalTerms = (pen: Pen, subscription: Subscription, notes: BillingNotes = {}): string =>
  [
    billingTerms(pen, subscription, notes),
    describeBalance(notes.creditBalanceCents ?? 0, subscription.currency),
    subscription.paused && 'Billing is paused for now, so nothing is charged until it resumes.',
  ]
    .filter(Boolean)
    .join(' ');

export const renewalOf = ({ openRenewal, currency }: Subscription) =>
  openRenewal ? `the renewal of ${formatMoney(openRenewal.amountCents, currency)}` : 'the renewal';

export function graceTerms({ day, moment }: Pen, { paidThrough }: Subscription, refillAt: Date | null): string {
  const refill = refillAt ? `on ${day(refillAt)}, if it is paid by then` : 'once the payment succeeds';
  return `You keep Pro until ${moment(graceEnd(paidThrough))}, and then your account moves to Free unless the renewal is paid. Your credits refill ${refill}.`;
}

export const howToWithdraw = ({ link }: Pen) =>
  link(RIGHT_TO_WITHDRAW.slice(0, -1), 'Cancel or withdraw', paths.cancel);

export const howToCancel = ({ link }: Pen) =>
  link(
    'You can cancel online at any time, and keep Pro until the end of the period you have paid for',
    'Manage or cancel your plan',
    paths.currentPlan,
  );

export function standingOf(pen: Pen, subscription: Subscription, notes: BillingNotes | undefined, now: Date): Part[] {
  const { paymentFailed, cancelAt, periodEnd } = subscription;
  if (cancelAt) return [`Your subscription will not renew. Pro lasts until ${pen.moment(cancelAt)}.`];
  if (!paymentFailed) return [periodEnd > now && renewalTerms(pen, subscription, notes), howToCancel(pen)];
  return [
    `We have no payment yet for ${renewalOf(subscription)}. ${graceTerms(pen, subscription, null)}`,
    pen.link('You can pay it now', 'Pay the renewal', paths.payRenewal),
  ];
}
