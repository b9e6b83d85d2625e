import { addressQueue, bookkeeping, formerAddresses, trialClaims, users } from '#ports/collections.ts';
import type { Account } from '#ports/records/account.ts';
import type { Bookkeeping } from '#ports/records/server-documents.ts';
import type { Identity } from '#ports/server/identity.ts';
import type { ServerPorts } from '#ports/server/server-ports.ts';
import type { Transaction } from '#ports/server/store.ts';
import { addMs, earliest, MINUTE_MS } from '../../domain/calendar.ts';
import { normalizeEmail } from '../../domain/email.ts';
import { hasVerified } from '../../domain/ledger/allowance.ts';
import { asOf, decide } from '../../domain/ledger/decide.ts';
import { isBlocked } from '../../domain/ledger/disputes.ts';
import { sameData } from '../../domain/same-data.ts';
import { findAccount, saveDecision } from './account-store.ts';
import { nextDue, readBookkeeping } from './bookkeeping.ts';
import { verifiedAddress } from './open-account.ts';
import { inboxesIn, inboxKey, trialClaimId } from './inboxes.ts';
import { prepareIfAbsent } from '../kit/if-absent.ts';
import { penFor } from '../mail/letter.ts';
import { prepareMail, type Post } from '../mail/queue-mail.ts';
import { letterToNewAddress, letterToOldAddress } from './address-letters.ts';

type KnownAddress = NonNullable<Bookkeeping['address']>;

/** Longer than any call runs, so the sweep comes after whatever still worked with the old address, such as a checkout. */
const FOLLOW_UP_MS = 5 * MINUTE_MS;

export const queueFollowUp = ({ clock }: Pick<ServerPorts, 'clock'>, transaction: Transaction, uid: string): void =>
  transaction.set(addressQueue, uid, { dueAt: addMs(clock.now(), FOLLOW_UP_MS) });

/** An account that has had or forfeited its trial uses up that of its new inbox too. */
function prepareClaim({ ids, clock }: ServerPorts, transaction: Transaction, user: Identity, account: Account) {
  const address = account.trialEndsAt && verifiedAddress(user);
  const claims = address ? [{ id: trialClaimId(ids, address), data: { claimedAt: clock.billingNow() } }] : [];
  return prepareIfAbsent(transaction, trialClaims, claims);
}

/** The old address is told. The new one learns what the subscription needs, which a mistyped address never did. */
function noticesOf(
  { config, clock }: ServerPorts,
  user: Identity,
  account: Account,
  from: string,
  address: KnownAddress,
): Post[] {
  const { uid } = account;
  const pen = penFor(config, account.localDays?.timeZone);
  const now = clock.billingNow();
  const fact = `address-${address.changes}`;
  const wasVerified = hasVerified(account);
  const toOld = letterToOldAddress(pen, wasVerified ? address.email : null);
  return [
    { uid, fact: `${fact}-old`, letter: toOld, to: from, discard: true, optional: !wasVerified },
    { uid, fact: `${fact}-new`, letter: letterToNewAddress(pen, user, asOf(account, now), now) },
  ];
}

/** Free credits and disputes go with the account to the inbox of its new address. Call `save` among the writes. */
async function prepareMove(
  ports: ServerPorts,
  transaction: Transaction,
  user: Identity,
  account: Account,
  record: Bookkeeping,
) {
  const touched = inboxesIn(ports, transaction);
  const address = verifiedAddress(user);
  const atOld = await touched.shareDisputes(record, hasVerified(account));
  const shared = await touched.shareDisputes(atOld, address !== null, user.email ?? undefined);
  const stays = address && account.inboxKey === inboxKey(ports.ids, address);
  const blocked = isBlocked(shared);
  if (stays && blocked === Boolean(account.billingNotes?.disputed)) return { shared, save: () => touched.save() };
  if (!stays) await touched.leave(account, { keepsCredits: true });
  const terms = stays ? null : await touched.take(address);
  const decision = decide(account, { type: 'follow-inbox', terms, blocked }, ports.clock.billingNow());
  function save() {
    touched.save();
    saveDecision(transaction, account, decision);
  }
  // The new inbox's month can end before the account's own would have.
  const dueAt = earliest(shared.dueAt, nextDue(decision.account, shared, decision.now));
  return { shared: { ...shared, dueAt }, save };
}

/** Resolves to `null` if another call has recorded an address since `known` was read: that one may be newer. */
const commit = (ports: ServerPorts, user: Identity, email: string, known: Bookkeeping['address']) =>
  ports.store.transact(async (transaction) => {
    const { uid } = user;
    const [account, record] = await Promise.all([findAccount(transaction, uid), readBookkeeping(transaction, uid)]);
    if (!account) return record;
    if (!sameData(record.address, known)) return null;
    const from = known && known.email !== email ? known.email : null;
    const address = { email, changes: (known?.changes ?? 0) + (from ? 1 : 0) };
    // A slow call can have taken the old inbox's Free credits after the change was recorded.
    const isAstray = account.inboxKey && account.inboxKey !== inboxKey(ports.ids, email);
    const move = from || isAstray ? await prepareMove(ports, transaction, user, account, record) : null;
    if (address.changes > 0) {
      const [profile, claimInbox, queueNotices] = await Promise.all([
        transaction.get(users, uid),
        prepareClaim(ports, transaction, user, account),
        prepareMail(ports, transaction, ...(from ? noticesOf(ports, user, account, from, address) : [])),
      ]);
      claimInbox();
      queueNotices();
      if (profile && profile.email !== email)
        transaction.set(users, uid, { ...profile, email, updatedAt: ports.clock.now() });
    }
    if (from) {
      queueFollowUp(ports, transaction, uid);
      const former = { uid, email: normalizeEmail(from), until: ports.clock.now() };
      transaction.set(formerAddresses, `${uid}-${address.changes}`, former);
    }
    move?.save();
    const recorded = { ...(move?.shared ?? record), address };
    if (!sameData(recorded, record)) transaction.set(bookkeeping, uid, recorded);
    return recorded;
  });

/** Brings our own database in line with the user's address, in one commit, and returns the bookkeeping. */
export async function recordAddress(ports: ServerPorts, uid: string): Promise<Bookkeeping> {
  const record = await readBookkeeping(ports.store, uid);
  const user = await ports.identity.findByUid(uid);
  if (!user?.email) return record;
  return (await commit(ports, user, user.email, record.address)) ?? recordAddress(ports, uid);
}

/** Finds a change that was made elsewhere, such as in Firebase's console. */
export async function noticeAddress(ports: ServerPorts, user: Identity | null, { address }: Bookkeeping) {
  if (user?.email && user.email !== address?.email) await recordAddress(ports, user.uid);
}
