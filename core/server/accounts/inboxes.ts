import { inboxes, trialClaims } from '#ports/collections.ts';
import type { Account, FreeMonth } from '#ports/records/account.ts';
import type { Bookkeeping, Inbox } from '#ports/records/server-documents.ts';
import { isThrowaway } from '#ports/server/identity.ts';
import type { ServerPorts } from '#ports/server/server-ports.ts';
import type { Reader, Transaction } from '#ports/server/store.ts';
import type { IdsPort } from '#ports/server/system.ts';
import { addMonths } from '../../domain/calendar.ts';
import { inboxOf, normalizeEmail } from '../../domain/email.ts';
import { freeMonthOf, hasVerified } from '../../domain/ledger/allowance.ts';
import { asOf } from '../../domain/ledger/decide.ts';
import { onceEach } from '../../domain/ledger/disputes.ts';
import type { FreeTerms } from '../../domain/ledger/opening.ts';
import { sameData } from '../../domain/same-data.ts';
import { isDue, type Expiry } from '../kit/expiry.ts';
import { findAccount } from './account-store.ts';
import { readBookkeeping } from './bookkeeping.ts';

// An inbox has one trial, one Free month at a time and one list of lost disputes, however many accounts it signs up.

type Ports = Pick<ServerPorts, 'clock' | 'ids'>;

/** The inbox's own spelling comes first. Formats 1 and 2 filed some records under the address as it was spelled. */
const spellingsOf = (email: string): string[] => [...new Set([inboxOf(email), normalizeEmail(email)])];

const keyOf = (ids: IdsPort, spelling: string) => ids.digest(`carry-over:${spelling}`);
const claimIdOf = (ids: IdsPort, spelling: string) => ids.digest(`trial:${spelling}`);

/** Names an inbox without holding its address. Whatever an inbox gets only once is filed under it. */
export const inboxKey = (ids: IdsPort, email: string): string => keyOf(ids, inboxOf(email));
export const inboxKeys = (ids: IdsPort, email: string) => spellingsOf(email).map((each) => keyOf(ids, each));

export const trialClaimId = (ids: IdsPort, email: string): string => claimIdOf(ids, inboxOf(email));
export const trialClaimIds = (ids: IdsPort, email: string) => spellingsOf(email).map((each) => claimIdOf(ids, each));

export const findTrialClaim = async (reader: Reader, ids: IdsPort, email: string) =>
  (await Promise.all(trialClaimIds(ids, email).map((id) => reader.get(trialClaims, id)))).find(Boolean) ?? null;

export interface LeftPayments {
  key: string;
  payments: NonNullable<Inbox['formerPayments']>;
}

const BLANK: Inbox = { taken: false, freeMonth: null, dueAt: null, lostDisputeIds: [], liftedDisputeIds: [] };

const withMonth = (inbox: Inbox, freeMonth: FreeMonth | null): Inbox => ({
  ...inbox,
  freeMonth,
  dueAt: freeMonth && addMonths(freeMonth.anchor, freeMonth.month + 1),
});

type Disputes = Pick<Inbox, 'lostDisputeIds' | 'liftedDisputeIds'>;

const withDisputesOf = <Own extends Disputes>(own: Own, other: Disputes): Own => ({
  ...own,
  lostDisputeIds: [...new Set([...own.lostDisputeIds, ...other.lostDisputeIds])],
  liftedDisputeIds: [...new Set([...own.liftedDisputeIds, ...other.liftedDisputeIds])],
});

const except = (ids: string[] = [], others: string[] = []) => ids.filter((id) => !others.includes(id));

function withUnverifiedDisputesOf(inbox: Inbox, record: Bookkeeping): Inbox {
  const { lostDisputeIds, unverifiedDisputeIds = [] } = inbox;
  const added = except(record.lostDisputeIds, [...lostDisputeIds, ...unverifiedDisputeIds]);
  const withLifts = { ...withDisputesOf(inbox, record), lostDisputeIds };
  return added.length > 0 ? { ...withLifts, unverifiedDisputeIds: [...unverifiedDisputeIds, ...added] } : withLifts;
}

function withBorrowed(record: Bookkeeping, inbox: Inbox): Bookkeeping {
  const borrowed = except(inbox.unverifiedDisputeIds, record.lostDisputeIds);
  if (borrowed.length === 0) return record;
  return { ...record, lostDisputeIds: [...record.lostDisputeIds, ...borrowed], borrowedDisputeIds: borrowed };
}

const withoutBorrowed = ({ borrowedDisputeIds, ...record }: Bookkeeping): Bookkeeping => ({
  ...record,
  lostDisputeIds: except(record.lostDisputeIds, borrowedDisputeIds),
});

/** The inboxes that one transaction works on. Each is read once. Call `save` among the transaction's writes. */
export function inboxesIn({ clock, ids }: Ports, transaction: Transaction) {
  const stored = new Map<string, Inbox>();
  const changed = new Map<string, Inbox>();

  async function read(key: string): Promise<Inbox> {
    const inbox = changed.get(key) ?? stored.get(key) ?? (await transaction.get(inboxes, key)) ?? BLANK;
    if (!stored.has(key)) stored.set(key, inbox);
    return inbox;
  }

  async function readAt(email: string): Promise<Inbox> {
    const inbox = await read(inboxKey(ids, email));
    const asSpelled = await read(keyOf(ids, normalizeEmail(email)));
    const { freeMonth } = Number(asSpelled.dueAt) > Number(inbox.dueAt) ? asSpelled : inbox;
    return withMonth(withDisputesOf(inbox, asSpelled), inbox.taken ? null : freeMonth);
  }

  return {
    /** Gives the record and the inbox each other's disputes, so a block, and the lifting of it, hold for both. */
    async shareDisputes(known: Bookkeeping, isVerified: boolean, email = known.address?.email): Promise<Bookkeeping> {
      if (!email) return known;
      const record = withoutBorrowed(known);
      const inbox = (isVerified ? withDisputesOf : withUnverifiedDisputesOf)(await readAt(email), record);
      changed.set(inboxKey(ids, email), inbox);
      const shared = withDisputesOf(record, inbox);
      return isVerified ? shared : withBorrowed(shared, inbox);
    },

    /** Leaves the inbox the payments of an account that is being deleted, since their disputes can be lost later. */
    async leavePayments({ address, formerPayments = [] }: Bookkeeping, verified: boolean): Promise<void> {
      if (!address || formerPayments.length === 0) return;
      const key = inboxKey(ids, address.email);
      const inbox = await read(key);
      const added = formerPayments.map((payment) => ({ ...payment, verified }));
      changed.set(key, { ...inbox, formerPayments: onceEach([...(inbox.formerPayments ?? []), ...added]) });
    },

    /** Those payments, as far as a lost dispute of one would block this account. */
    async paymentsLeftFor({ address }: Bookkeeping, isVerified: boolean): Promise<LeftPayments | null> {
      if (!address) return null;
      const key = inboxKey(ids, address.email);
      const payments = (await read(key)).formerPayments?.filter(({ verified }) => verified || !isVerified) ?? [];
      return payments.length > 0 ? { key, payments } : null;
    },

    /** Takes the Free credits of a verified address's inbox, unless another account has them. */
    async take(address: string | null): Promise<FreeTerms> {
      if (!address) return { freeCredits: 'unverified' };
      const inbox = await readAt(address);
      if (inbox.taken) return { freeCredits: 'shared-inbox' };
      const key = inboxKey(ids, address);
      changed.set(key, { ...withMonth(inbox, null), taken: true });
      // Judged here and not on every read, so that a sync on a wrong clock cannot drop the month.
      const isRunning = inbox.dueAt && clock.billingNow() < inbox.dueAt;
      return { freeCredits: 'given', inboxKey: key, freeMonth: isRunning ? inbox.freeMonth : null };
    },

    /** Frees the inbox whose Free credits the account has had. The next one continues the month, with what is left. */
    async leave(account: Account, { keepsCredits }: { keepsCredits: boolean }): Promise<void> {
      if (!account.inboxKey) return;
      const month = freeMonthOf(asOf(account, clock.billingNow()));
      const left = month && keepsCredits ? { ...month, credits: 0 } : month;
      changed.set(account.inboxKey, { ...withMonth(await read(account.inboxKey), left), taken: false });
    },

    save(): void {
      for (const [key, inbox] of changed) {
        if (sameData(inbox, stored.get(key))) continue;
        if (sameData(inbox, BLANK)) transaction.remove(inboxes, key);
        else transaction.set(inboxes, key, inbox);
      }
    },
  };
}

/** Reads what the account hands on to its inbox. Call the result in the same transaction, which removes that account. */
export async function prepareHandingOn(ports: Ports, transaction: Transaction, uid: string): Promise<() => void> {
  const [account, record] = await Promise.all([findAccount(transaction, uid), readBookkeeping(transaction, uid)]);
  if (!account || isThrowaway(uid)) return () => {};
  const email = record.address?.email;
  const touched = inboxesIn(ports, transaction);
  await touched.shareDisputes(record, hasVerified(account));
  await touched.leavePayments(record, hasVerified(account));
  await touched.leave(account, { keepsCredits: false });
  const claim = email && (await findTrialClaim(transaction, ports.ids, email));
  return () => {
    touched.save();
    // The address is about to be forgotten, so this is the last chance to file its claim under the inbox.
    if (claim) transaction.set(trialClaims, trialClaimId(ports.ids, email), claim);
  };
}

/** A Free month that was left behind goes when it ends. The disputes and payments stay. */
export const inboxExpiry: Expiry = {
  clock: 'billingNow',
  lookAt: 'due',
  keep(stored, now) {
    if (!isDue(stored, now)) return stored;
    const rest = withMonth(inboxes.parse(stored), null);
    return sameData(rest, BLANK) ? null : rest;
  },
};
