import type { Bookkeeping } from '#ports/records/server-documents.ts';
import type { Payment, PaymentRefund } from '#ports/server/provider-records.ts';
import { formatMoney } from '../../domain/format.ts';
import { paths } from '../../domain/paths.ts';
import type { Letter, Pen } from '../mail/letter.ts';

const WAY_BACK = 'It goes back the way you paid, and your bank may take 5 to 10 business days to show it.';

const NOT_OWED = 'That payment was for time that you had paid for already, or had canceled.';

// The end of Pro has a mail of its own, which goes once the provider has confirmed it.
function refundLetter(pen: Pen, payment: Payment, refund: PaymentRefund, wasNotOwed: boolean): Letter {
  const { brand, letter, link, day } = pen;
  const { amountCents, currency, paidAt, refunds, packSessionId } = payment;
  const amount = formatMoney(refund.amountCents, currency);
  const whole = `your payment of ${formatMoney(amountCents, currency)} from ${day(paidAt)}`;
  const what = refund.amountCents < amountCents ? `${amount} of ${whole}` : whole;
  const subject = `Your refund of ${amount} from ${brand.suiteName}`;

  const { failedAt } = refund;
  if (failedAt) {
    const sentAgain = refunds.slice(refunds.indexOf(refund)).some((later) => !later.failedAt && later.at >= failedAt);
    return letter(
      `${subject} has failed`,
      `The refund of ${what} has not reached you. That can happen when a card or an account has been closed.`,
      sentAgain
        ? 'We have made another refund since, which has a mail of its own.'
        : `The money is still yours. Please write to ${brand.supportEmail}, and we will find a way to get it to you.`,
    );
  }
  return letter(
    refund.status === 'pending' ? `${subject} is pending` : subject,
    refund.status === 'pending'
      ? `We have ordered a refund of ${what}. Our payment provider has not sent it yet. We will write again when it has, or if it fails.`
      : `We have refunded ${what}. ${WAY_BACK}`,
    wasNotOwed && NOT_OWED,
    packSessionId
      ? link(
          'Its share of that pack’s credits is removed, as far as you have not spent them. Your credit history shows how many',
          'See your credit history',
          paths.creditHistory,
        )
      : link('You can see your plan, and whether it renews, here', 'See your plan', paths.currentPlan),
  );
}

/** One for each state that a refund is seen in. `automatic` are the refunds that billing decided on by itself. */
export const refundFacts = (payment: Payment, automatic: Bookkeeping['refunds']) =>
  payment.refunds.map((refund) => ({
    name: `refund-${refund.id}-${refund.status}`,
    at: refund.at,
    happenedThen: refund.status !== 'failed',
    write: (pen: Pen) =>
      refundLetter(
        pen,
        payment,
        refund,
        automatic.some(({ paymentId }) => paymentId === payment.id),
      ),
  }));
