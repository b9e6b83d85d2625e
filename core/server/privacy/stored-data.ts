import type * as collections from '#ports/collections.ts';
import type { Collection, Fields, Identified } from '#ports/collections.ts';
import type { Account } from '#ports/records/account.ts';
import type { ServerPorts } from '#ports/server/server-ports.ts';
import type { IdsPort } from '#ports/server/system.ts';
import { lastUseOf } from '../../domain/devices.ts';
import { inboxExpiry, inboxKeys, trialClaimIds } from '../accounts/inboxes.ts';
import { authAttemptExpiry } from '../devices/auth-attempt-expiry.ts';
import { signOutAllDevices } from '../devices/end-devices.ts';
import { AT_DUE_TIME, type Expiry } from '../kit/expiry.ts';
import { forgetWriterInLog } from '../operators/action-log.ts';
import { removeEntriesOf } from '../waitlist/entries.ts';
import { forgetRecipient, recipientId } from '../waitlist/recipients.ts';
import { forgetMail } from './confirm-deletion.ts';

/** `address` is `null` unless it is verified: anyone can sign up with an address, and that gives no claim to its data. */
export interface Owner {
  uid: string;
  address: string | null;
}

export interface WritersData<T extends Fields> {
  /** What names the writer: the document's id, one of its fields, or an id made from their address. */
  owner: 'id' | 'uid' | 'approvedBy' | 'email' | ((ids: IdsPort, address: string) => string[]);
  /** Its name in the export. */
  exportAs: string;
  /** What the export shows of a document, if not all of it. */
  show?: (document: Identified<T>, account: Account | null) => Fields;
  onDeletion: 'remove' | 'keep' | ((ports: ServerPorts, owner: Owner) => Promise<unknown>);
  expiry: Expiry | null;
}

type Exports = typeof collections;

/** The record of each collection, by the name that `ports/collections.ts` exports it under. */
export type Records = {
  [Name in keyof Exports as Exports[Name] extends Collection<Fields> ? Name : never]: Exports[Name] extends Collection<
    infer T
  >
    ? T
    : never;
};

export type StoredData = {
  [Name in keyof Records]: WritersData<Records[Name]> | { owner: null; expiry: Expiry | null };
};

const NOBODYS = { owner: null, expiry: null };

/**
 * Whose each collection is, and when it expires. Export, deletion and the sweep all work from this, and the compiler
 * asks for a row for every collection. The credit history, which each writer has a collection of, goes page by page.
 */
export const STORED_DATA: StoredData = {
  users: { owner: 'id', exportAs: 'profile', onDeletion: 'remove', expiry: null },
  userSubscriptions: { owner: 'id', exportAs: 'subscription', onDeletion: 'remove', expiry: null },
  // The deletion is driven from it, and removes it last.
  bookkeeping: { owner: 'id', exportAs: 'bookkeeping', onDeletion: 'keep', expiry: null },
  rateLimits: { owner: 'id', exportAs: 'rateLimits', onDeletion: 'remove', expiry: null },
  mailPreferences: { owner: 'id', exportAs: 'mailPreferences', onDeletion: 'remove', expiry: null },
  mailQueue: { owner: 'uid', exportAs: 'mail', onDeletion: forgetMail, expiry: null },
  mailCounts: { owner: null, expiry: AT_DUE_TIME },

  customers: { owner: 'uid', exportAs: 'customers', onDeletion: 'remove', expiry: null },
  billingReports: { owner: 'id', exportAs: 'billingReport', onDeletion: 'remove', expiry: null },
  // The sweep removes each of these two when its work is done, which may be a refund or the deletion itself.
  refundOrders: { owner: 'uid', exportAs: 'unfinishedRefunds', onDeletion: 'keep', expiry: null },
  syncQueue: { owner: 'id', exportAs: 'queuedSync', onDeletion: 'keep', expiry: null },
  // The proof of an agreement to automatic renewal, and of a cancellation or a withdrawal.
  consents: { owner: 'uid', exportAs: 'consents', onDeletion: 'keep', expiry: null },
  statements: { owner: 'uid', exportAs: 'statements', onDeletion: 'keep', expiry: null },
  statementLinks: {
    owner: 'uid',
    exportAs: 'unconfirmedStatements',
    onDeletion: 'remove',
    expiry: { ...AT_DUE_TIME, clock: 'billingNow' },
  },
  changeCursors: NOBODYS,

  // These are what stops a new account with the same address from starting afresh, or from escaping a dispute.
  trialClaims: { owner: trialClaimIds, exportAs: 'trial', onDeletion: 'keep', expiry: null },
  codeUses: { owner: inboxKeys, exportAs: 'promotionCodes', onDeletion: 'keep', expiry: null },
  inboxes: { owner: inboxKeys, exportAs: 'carryOver', onDeletion: 'keep', expiry: inboxExpiry },

  emailChanges: {
    owner: 'id',
    exportAs: 'emailChange',
    show: ({ data: { email, expiresAt, confirmed } }) => ({ email, expiresAt, confirmed }),
    onDeletion: 'remove',
    expiry: AT_DUE_TIME,
  },
  formerAddresses: { owner: 'uid', exportAs: 'formerAddresses', onDeletion: 'remove', expiry: null },
  searchTerms: { owner: 'id', exportAs: 'searchTerms', onDeletion: 'remove', expiry: null },
  addressQueue: { owner: 'id', exportAs: 'queuedAddressChange', onDeletion: 'remove', expiry: null },

  // An attempt's id and token are each as good as a password, so the export has neither.
  authAttempts: {
    owner: 'approvedBy',
    exportAs: 'desktopSignIns',
    show: ({ data: { status, completedAt } }) => ({ status, completedAt }),
    onDeletion: 'remove',
    expiry: authAttemptExpiry,
  },
  deviceAttempts: {
    owner: 'approvedBy',
    exportAs: 'deviceSignIns',
    show: ({ data: { status, computer } }) => ({ status, ...computer }),
    onDeletion: 'remove',
    expiry: AT_DUE_TIME,
  },
  devices: {
    owner: 'uid',
    exportAs: 'devices',
    show: ({ id, data }, account) => ({ id, ...data, lastUsedAt: lastUseOf(id, data, account) }),
    onDeletion: (ports, { uid }) => signOutAllDevices(ports)(uid),
    expiry: null,
  },
  deviceLists: { owner: 'id', exportAs: 'deviceList', onDeletion: 'remove', expiry: null },

  operators: {
    owner: 'id',
    exportAs: 'operatorRole',
    // The rest is the authenticator's secret.
    show: ({ data: { addedAt } }) => ({ addedAt }),
    onDeletion: 'remove',
    expiry: null,
  },
  operatorActions: {
    owner: 'uid',
    exportAs: 'operatorActions',
    // Which operator acted is about someone else.
    show: ({ data: { at, action, details, reason, outcome, failure, result = null } }) => ({
      at,
      action,
      details,
      reason,
      outcome,
      failure,
      result,
    }),
    onDeletion: ({ store }, { uid }) => forgetWriterInLog(store, uid),
    expiry: null,
  },

  mailingList: {
    owner: 'email',
    exportAs: 'waitlist',
    onDeletion: async (ports, { address }) =>
      address && removeEntriesOf(ports, recipientId(ports.ids, address), address),
    expiry: null,
  },
  // It goes with its entries.
  waitlistMembers: {
    owner: (ids, address) => [recipientId(ids, address)],
    exportAs: 'waitlistMember',
    onDeletion: 'keep',
    expiry: null,
  },
  waitlistTotals: NOBODYS,
  launchRecipients: {
    owner: (ids, address) => [recipientId(ids, address)],
    exportAs: 'launchMail',
    show: ({ data: { status, attempts } }) => ({ status, attempts }),
    onDeletion: async (ports, { address }) => address && forgetRecipient(ports, address),
    expiry: null,
  },
  // It holds only its recipient's id, and goes with that recipient.
  unsubscribeTokens: NOBODYS,
  launchDrafts: NOBODYS,
  launchMailings: NOBODYS,

  tallies: { owner: 'id', exportAs: 'tally', onDeletion: 'remove', expiry: null },
  figureQueue: NOBODYS,
  figureMonths: NOBODYS,
  figureProgress: NOBODYS,
  spendCounts: NOBODYS,
  cashProgress: NOBODYS,

  releases: NOBODYS,
  releasePolicies: NOBODYS,
  releaseIndexes: NOBODYS,
  downloadCounts: NOBODYS,

  troubles: { owner: 'uid', exportAs: 'troubles', onDeletion: 'remove', expiry: null },
  failingCalls: {
    owner: 'uid',
    exportAs: 'failedCalls',
    // The error's words are for the operator.
    show: ({ data: { name, since, latestAt } }) => ({ name, since, latestAt }),
    onDeletion: 'remove',
    expiry: AT_DUE_TIME,
  },
  webhookTimes: NOBODYS,
  webhookWatches: NOBODYS,
  lastSweeps: NOBODYS,
  alerts: NOBODYS,

  walks: NOBODYS,
  sampleData: NOBODYS,
};
