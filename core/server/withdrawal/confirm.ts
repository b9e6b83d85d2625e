import { statements } from '#ports/collections.ts';
import { AppError, messageOf } from '#ports/errors.ts';
import type { Choice, Statement, StatementLink } from '#ports/records/statement.ts';
import type { ServerPorts } from '#ports/server/server-ports.ts';
import { addMs, MINUTE_MS } from '../../domain/calendar.ts';
import { decide } from '../../domain/ledger/decide.ts';
import { choicesFor, isCutShort, justAfter, packChoiceId } from '../../domain/withdrawal.ts';
import { requireAccount, saveDecision } from '../accounts/account-store.ts';
import { requireNoDeletion } from '../accounts/bookkeeping.ts';
import { penFor } from '../mail/letter.ts';
import { prepareMail, sendAtOnce } from '../mail/queue-mail.ts';
import { carryOutStatement } from './carry-out.ts';
import { acknowledgment, nounFor } from './letters.ts';
import { proAllowanceOf, readPurchases } from './purchases.ts';

/** Longer than the call that confirms a statement runs. */
const SWEEP_AFTER_MS = 5 * MINUTE_MS;

/** Who speaks, and when. A mailed link has a `wish`. */
export type Declaration = Pick<StatementLink, 'uid' | 'name' | 'email' | 'statedAt'> &
  Partial<Pick<StatementLink, 'wish'>>;

/** Whoever is too late to withdraw from Pro does not want it renewed either, so their link offers to cancel. */
export function fitting({ wish }: Declaration, choices: Choice[]): Choice[] {
  const wished = choices.filter((choice) => !wish || choice.wish === wish);
  return wish === 'withdraw-pro' && wished.length === 0 ? choices.filter((choice) => choice.wish === 'cancel') : wished;
}

const factOf = (choiceId: string) => `statement-${choiceId}`;

const statementId = (uid: string, choiceId: string) => `${uid}-${choiceId}`;

/** A pack's credits go in the transaction that fixes its refund, so that none can be spent after it is counted. */
async function record(ports: ServerPorts, declaration: Declaration, choiceId: string): Promise<Statement> {
  const { uid, name, email, statedAt } = declaration;
  const id = statementId(uid, choiceId);
  const read = await readPurchases(ports, uid, statedAt);
  return ports.store.transact(async (transaction) => {
    const made = await transaction.get(statements, id);
    if (made) return made;
    const gone = new AppError('not-found', 'That can no longer be canceled or withdrawn from. Please reload the page.');
    if (!read) throw gone;
    const { addOns, purchases } = read;
    await requireNoDeletion(transaction, uid);
    const account = await requireAccount(transaction, uid);
    if (account.addOnEntries !== addOns.count)
      throw new AppError('aborted', 'Your credits have just changed. Please try again.');
    const now = ports.clock.billingNow();
    const choice = fitting(declaration, choicesFor(account, purchases, statedAt, now)).find(
      (each) => each.id === choiceId,
    );
    if (!choice) throw gone;

    const { wish, contract, lines, currency } = choice;
    const first = lines.find((line) => !isCutShort(line));
    const pack = purchases.packs.find((each) => packChoiceId(each) === choiceId);
    const refundsFrom = wish === 'withdraw-pro' && first ? first.paidAt : justAfter(statedAt);
    const subscriptionId = pack ? undefined : purchases.pro?.subscription.id;
    const pro = subscriptionId ? { subscriptionId, ...proAllowanceOf(account, now), refundsFrom } : null;
    const progress = { confirmedAt: now, outcome: null, dueAt: addMs(now, SWEEP_AFTER_MS) };
    const statement = { uid, name, email, wish, statedAt, contract, pro, lines, currency, ...progress };
    const letter = acknowledgment(penFor(ports.config, account.localDays?.timeZone), statement);
    const queue = await prepareMail(ports, transaction, { uid, fact: factOf(choiceId), letter });

    if (pack && first) {
      const refunded = { ...pack, refundedCents: first.paidCents - first.spentCents };
      saveDecision(
        transaction,
        account,
        decide(account, { type: 'withdraw', pack: refunded, addOnEntries: addOns.entries }, now),
      );
    }
    transaction.create(statements, id, statement);
    queue();
    return statement;
  });
}

/** Stores the statement, acknowledges it and carries it out. A repeat finishes what is left, and answers alike. */
export async function confirmChoice(ports: ServerPorts, declaration: Declaration, choiceId: string) {
  const { uid } = declaration;
  const id = statementId(uid, choiceId);
  const statement = (await ports.store.get(statements, id)) ?? (await record(ports, declaration, choiceId));
  await sendAtOnce(ports, { uid, fact: factOf(choiceId) });
  try {
    return { done: true, message: await carryOutStatement(ports, id, statement) };
  } catch (error) {
    ports.log.error('A statement waits for the sweep', { id, error: messageOf(error) });
    const message = `We have received your ${nounFor(statement.wish)}, and it counts. We could not finish it just now. We will keep trying and tell you by mail, so there is nothing more for you to do.`;
    return { done: false, message };
  }
}
