import type { CallableInput } from '#ports/callables.ts';
import { creditEntries } from '#ports/collections.ts';
import { AppError } from '#ports/errors.ts';
import type { CreditEntry } from '#ports/records/credit-entry.ts';
import { deviceOf } from '#ports/server/identity.ts';
import type { ServerPorts } from '#ports/server/server-ports.ts';
import type { Reader } from '#ports/server/store.ts';
import { decide, type Command } from '../../domain/ledger/decide.ts';
import { entryIds } from '../../domain/ledger/decision.ts';
import { creditSummaryOf } from '../../domain/ledger/view.ts';
import { findAccount, saveDecision } from '../accounts/account-store.ts';
import { refuseRefillInDeletion } from '../accounts/bookkeeping.ts';
import { openInAbsence } from '../accounts/open-account.ts';
import { prepareTally } from '../accounts/tallies.ts';
import { prepareNoteRecall } from './last-credit-note.ts';

/** `usage` is the entry under the request's id: its spend, or the void that came first. */
export const isReleased = async (reader: Reader, usage: CreditEntry, requestId: string): Promise<boolean> =>
  usage.type === 'usage_void' || (await reader.get(creditEntries(usage.userId), entryIds.release(requestId))) !== null;

async function commandFor(reader: Reader, uid: string, requestId: string): Promise<Command> {
  const usage = await reader.get(creditEntries(uid), entryIds.usage(requestId));
  if (!usage) return { type: 'void', requestId };
  return (await isReleased(reader, usage, requestId)) ? { type: 'wait' } : { type: 'release', requestId, usage };
}

/** Afterwards the request costs nothing, whether its spend came before, comes later or never does. */
export const releaseCredit =
  (ports: ServerPorts) =>
  async ({ uid: sub, requestId }: CallableInput<'releaseCredit'>) => {
    // A gateway may send the `sub` of the token that it spent with, which for a device is not the writer's uid.
    const uid = deviceOf(sub)?.uid ?? sub;
    const releaseIfOpen = () =>
      ports.store.transact(async (transaction) => {
        const account = await findAccount(transaction, uid);
        if (!account) return null;
        const decision = decide(account, await commandFor(transaction, uid, requestId), ports.clock.billingNow());
        await refuseRefillInDeletion(transaction, account, decision.account);
        const saveTally = await prepareTally(ports, transaction, account, decision);
        const recallNote = await prepareNoteRecall(transaction, account, decision);
        saveDecision(transaction, account, decision);
        saveTally();
        recallNote?.();
        return decision.account;
      });

    // The spend that is on its way may be the writer's first call, which would open the account.
    async function openFirst() {
      const user = await ports.identity.findByUid(uid);
      return user && openInAbsence(ports, user).then(releaseIfOpen);
    }

    const account = (await releaseIfOpen()) ?? (await openFirst());
    if (!account) throw new AppError('not-found', 'There is no such account.');
    return { creditSummary: creditSummaryOf(account) };
  };
