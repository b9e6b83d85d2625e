import type { CallableInput } from '#ports/callables.ts';
import { creditEntries } from '#ports/collections.ts';
import { AppError, hasReason } from '#ports/errors.ts';
import { withDeviceSpend } from '../../domain/devices.ts';
import { decide, type Command } from '../../domain/ledger/decide.ts';
import { entryIds } from '../../domain/ledger/decision.ts';
import { inTimeZone } from '../../domain/ledger/local-days.ts';
import { creditSummaryOf, entitlementsOf } from '../../domain/ledger/view.ts';
import { findAccount, saveDecision } from '../accounts/account-store.ts';
import { beingDeleted, refuseRefillInDeletion } from '../accounts/bookkeeping.ts';
import { isOpen, openAccount, type OpeningPorts } from '../accounts/open-account.ts';
import type { User } from '../kit/caller.ts';
import { prepareLastCreditNote } from './last-credit-note.ts';
import { isReleased } from './release-credit.ts';

/** The account that had the inbox's Free credits may be gone, which only opening this one finds out. */
function unlessInboxMayBeFree(error: unknown): null {
  if (hasReason(error, 'shared-inbox')) return null;
  throw error;
}

export const spendCredit =
  (ports: OpeningPorts) =>
  async (user: User, { requestId, task, timeZone }: CallableInput<'spendCredit'>) => {
    const spendIfOpen = () =>
      ports.store.transact(async (transaction) => {
        const [account, alreadySpent] = await Promise.all([
          findAccount(transaction, user.uid),
          transaction.get(creditEntries(user.uid), entryIds.usage(requestId)),
        ]);
        if (!isOpen(account, user)) return null;
        // If this spend were accepted, the gateway would call a model with no credit charged.
        if (alreadySpent && (await isReleased(transaction, alreadySpent, requestId))) {
          const message = 'requestId: That request was released. Use a new id.';
          throw new AppError('invalid-argument', message, { reason: 'request-released' });
        }
        const command: Command = alreadySpent ? { type: 'wait' } : { type: 'spend', requestId, task: task ?? 'other' };
        const now = ports.clock.billingNow();
        const decision = decide(alreadySpent ? account : inTimeZone(account, timeZone, now), command, now);
        await refuseRefillInDeletion(transaction, account, decision.account);
        if (user.deviceId !== undefined && !alreadySpent) {
          decision.account = withDeviceSpend(decision.account, user.deviceId, ports.clock.now());
        }
        const queueNote = alreadySpent ? null : await prepareLastCreditNote(ports, transaction, decision);
        saveDecision(transaction, account, decision);
        queueNote?.();
        return { account: decision.account, replayed: alreadySpent !== null };
      });

    // The account is opened only when the spend needs it, which saves an ordinary spend those reads.
    const spent =
      (await spendIfOpen().catch(unlessInboxMayBeFree)) ?? (await openAccount(ports)(user).then(spendIfOpen));
    if (!spent) throw beingDeleted();
    const { account, replayed } = spent;
    return { uid: user.uid, replayed, creditSummary: creditSummaryOf(account), entitlements: entitlementsOf(account) };
  };
