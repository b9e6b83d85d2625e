import type { Statement, StatementLink, Wish } from '#ports/records/statement.ts';
import { formatMoney } from '../../domain/format.ts';
import { paths } from '../../domain/paths.ts';
import { WITHDRAWAL_DAYS } from '../../domain/plans.ts';
import { refundOf } from '../../domain/withdrawal.ts';
import type { Pen } from '../mail/letter.ts';

export const nounFor = (wish: Wish) => (wish === 'cancel' ? 'cancellation' : 'withdrawal');

const WISHES: Record<Wish, string> = {
  cancel: 'I cancel my Pro subscription.',
  'withdraw-pro': 'I withdraw from my contract for Pro.',
  'withdraw-pack': 'I withdraw from my contract for add-on credits.',
};

type Stated = Pick<StatementLink, 'wish' | 'statedAt'>;

// Anyone can cause the next two, so they leave out the name that was typed.

export const linkLetter = ({ brand, letter, facts, link, moment }: Pen, { wish, statedAt }: Stated, code: string) =>
  letter(
    `Complete your ${nounFor(wish)} at ${brand.suiteName}`,
    'We have received this statement for your account.',
    facts({ Statement: WISHES[wish], Received: moment(statedAt) }),
    link(
      `To show that it is yours, open this link within ${WITHDRAWAL_DAYS} days and confirm. It then counts from the time above`,
      `Complete your ${nounFor(wish)}`,
      `${paths.cancel}?${new URLSearchParams({ code }).toString()}`,
    ),
    'If it did not come from you, ignore this message, and nothing changes.',
  );

export const noAccountLetter = ({ brand, letter, facts, link, moment }: Pen, { wish, statedAt }: Stated) =>
  letter(
    `No ${brand.suiteName} account has this address`,
    'We have received this statement, but no account has this address, so nothing has changed.',
    facts({ Statement: WISHES[wish], Received: moment(statedAt) }),
    link('If you bought with another address, please use that one', 'Cancel or withdraw', paths.cancel),
    `If you have deleted your account or need help, forward this message to ${brand.supportEmail}. If it did not come from you, ignore it.`,
  );

export function acknowledgment({ brand, letter, facts, typed, moment }: Pen, statement: Statement) {
  const { wish, contract, statedAt, name, email, lines, currency } = statement;
  return letter(
    `We have received your ${nounFor(wish)}`,
    `This confirms that ${brand.suiteName} has received your statement. Please keep it for your records.`,
    facts({ Statement: WISHES[wish], Contract: contract, Account: email, Received: moment(statedAt) }),
    name !== '' && typed({ Name: name }),
    refundOf(lines) > 0 &&
      `By the credits that you had spent when you confirmed, ${formatMoney(refundOf(lines), currency)} goes back to you. We will write again when it has been refunded.`,
  );
}

export const outcomeLetter = ({ letter }: Pen, wish: Wish, outcome: string) =>
  letter(`What goes back to you after your ${nounFor(wish)}`, outcome);
