import { bookkeeping, trialClaims } from '#ports/collections.ts';
import type { Account } from '#ports/records/account.ts';
import type { Identity } from '#ports/server/identity.ts';
import type { ServerPorts } from '#ports/server/server-ports.ts';
import type { IdsPort } from '#ports/server/system.ts';
import { earliest } from '../../domain/calendar.ts';
import { normalizeEmail } from '../../domain/email.ts';
import { asOf, decide } from '../../domain/ledger/decide.ts';
import { blankAccount } from '../../domain/ledger/opening.ts';
import { findAccount, saveDecision } from './account-store.ts';
import { beingDeleted, nextDue, readBookkeeping } from './bookkeeping.ts';

type Ports = Pick<ServerPorts, 'store' | 'clock' | 'ids'>;

export const verifiedAddress = ({ email, emailVerified }: Identity): string | null =>
  email && emailVerified ? normalizeEmail(email) : null;

export const trialClaimId = (ids: IdsPort, address: string): string => ids.digest(`trial:${address}`);

/** Whether the account exists and has had its trial settled, as far as the user's address allows. */
export const isOpen = (account: Account | null, user: Identity): account is Account =>
  account !== null && (account.trialEndsAt !== null || verifiedAddress(user) === null);

const storeOpening = ({ store, clock, ids }: Ports, user: Identity): Promise<Account> =>
  store.transact(async (transaction) => {
    const address = verifiedAddress(user);
    const claimId = address && trialClaimId(ids, address);
    const [stored, record, claim] = await Promise.all([
      findAccount(transaction, user.uid),
      readBookkeeping(transaction, user.uid),
      claimId ? transaction.get(trialClaims, claimId) : null,
    ]);
    if (record.deletion) throw beingDeleted();
    const now = clock.billingNow();
    const before = stored ?? blankAccount(user.uid, now);
    const standing = claim ? 'used' : 'earned';
    const decision = decide(before, { type: 'open', trial: claimId ? standing : 'unverified' }, now);
    saveDecision(transaction, before, decision);
    if (isOpen(stored, user)) return decision.account;
    if (claimId && !claim) transaction.create(trialClaims, claimId, { claimedAt: now });
    const dueAt = earliest(nextDue(decision.account, record, now), stored && record.dueAt);
    transaction.set(bookkeeping, user.uid, { ...record, dueAt });
    return decision.account;
  });

/** The user's account, opened if it is new and brought up to date. Usually that is one read and no write. */
export const openAccount =
  (ports: Ports) =>
  async (user: Identity): Promise<Account> => {
    const stored = await findAccount(ports.store, user.uid);
    const upToDate = isOpen(stored, user) && asOf(stored, ports.clock.billingNow()) === stored;
    return upToDate ? stored : storeOpening(ports, user);
  };
