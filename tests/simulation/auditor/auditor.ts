import { demand } from '../violation.ts';
import { judgeAnswer } from './answers.ts';
import { judgeCommit } from './commits.ts';
import { judgeSent } from './mail.ts';
import { judgeUpgrade, usedSubscriptionId } from './money.ts';
import { planAt } from './plan.ts';
import { lastsUntil, readCustomer } from './provider.ts';

const newWriter = (uid, address, verified) => ({
  uid,
  email: address.email,
  address,
  verified,
  plan: null,
  bonus: 0,
  view: null,
  accountWrites: 0,
  timesEmptied: 0,
  checkoutsShown: new Set(),
  sums: [0, 0],
  entryIds: new Set(),
  requests: new Map(),
  packs: new Map(),
  hadPro: false,
  proMonths: new Set(),
  reminded: new Set(),
  customerIds: new Set(),
  revisions: new Map(),
  syncVersion: 0,
  syncedAt: null,
  duplicateIds: new Set(),
  seenTogether: new Set(),
  endedInDashboard: new Set(),
  cancellations: [],
  renewals: 0,
  sessions: 0,
  revocationsAsked: 0,
  revokedSessions: 0,
  deletion: null,
  erased: false,
  removed: false,
});

const READS = ['fetchBilling', 'listOpenCheckouts', 'listInvoices', 'findReceiptUrl', 'quoteAnnual', 'readWebhook'];

/**
 * Watches every commit, provider call, mail and answer, and keeps its own account of each writer. It imports nothing
 * from the product. `recordOf` reads a customer in the provider's records.
 */
export function createAuditor({ recordOf, now, count }) {
  const writers = new Map();
  const owners = new Map();
  const mails = new Map();
  const consents = new Map();
  const readings = new Map();
  let outsideEvents = 0;

  function customer(id) {
    if (readings.get(id)?.at !== now()) readings.set(id, { at: now(), customer: readCustomer(recordOf(id)) });
    return readings.get(id).customer;
  }

  const customersOf = (writer) => [...writer.customerIds].map(customer);

  const subscriptionOf = (id) =>
    [...owners.keys()].flatMap((each) => customer(each).subscriptions).find((each) => each.id === id);

  const liveIn = ({ subscriptions }) => subscriptions.filter((each) => each.running && now() < lastsUntil(each));

  function noteDuplicatesAtDeletion(call, id) {
    const writer = owners.get(id);
    const fetched = call.fetched?.get(writer)?.get(id);
    const live = fetched ? liveIn(fetched).map((each) => each.id) : [];
    const kept = live.includes(usedSubscriptionId(writer)) ? usedSubscriptionId(writer) : live[0];
    for (const other of live) if (other !== kept) writer.duplicateIds.add(other);
  }

  function noteFetch(call, id) {
    const [fetched, writer] = [customer(id), owners.get(id)];
    call.fetched ??= new Map();
    call.fetched.set(writer, (call.fetched.get(writer) ?? new Map()).set(id, fetched));
    const live = liveIn(fetched);
    live.forEach((younger, index) => {
      for (const older of live.slice(0, index)) writer.seenTogether.add(`${older.id} ${younger.id}`);
    });
  }

  function noteRenewal(subscriptionId) {
    const writer = [...writers.values()].find((each) =>
      customersOf(each).some(({ subscriptions }) => subscriptions.some(({ id }) => id === subscriptionId)),
    );
    writer.renewals++;
    for (const each of writer.cancellations) if (each.subscriptionId === subscriptionId) each.withdrawnAt ??= now();
  }

  function noteBookkeeping(writer, bookkeeping, call, time) {
    const isSync = bookkeeping.syncVersion > writer.syncVersion && !bookkeeping.deletion;
    writer.syncVersion = bookkeeping.syncVersion;
    if (bookkeeping.deletion && !writer.deletion) {
      const byOperator = call.command === 'operator delete' && call.email === writer.email;
      demand(
        byOperator || (call.writer === writer && call.command === 'delete'),
        'An account is deleted only on request',
      );
      const checkouts = customersOf(writer).flatMap((each) => each.checkouts);
      const submitted = new Set(checkouts.filter(({ status }) => status === 'complete').map(({ id }) => id));
      // The request counts from the moment at which the server dated it.
      writer.deletion = { at: time, submitted };
    }
    if (!isSync) return null;
    const fetched = call.fetched?.get(writer);
    call.fetched?.delete(writer);
    if (fetched) return [...writer.customerIds].filter((id) => fetched.has(id)).map((id) => fetched.get(id));
    return bookkeeping.customerIds.length === 0 ? [] : null;
  }

  function committed(call, time, writes) {
    const changes = new Map();
    const about = (uid) => {
      if (!changes.has(uid)) changes.set(uid, { entries: [], mails: [] });
      return changes.get(uid);
    };
    for (const { path, id, data } of writes) {
      const [collection, owner] = path.split('/');
      if (collection === 'consents') {
        demand(data && !consents.has(id), 'A consent is never changed or removed');
        consents.set(id, data);
      } else if (collection === 'mail' && data && !mails.has(id)) {
        mails.set(id, { writer: writers.get(data.uid), subject: data.subject, sentBy: null });
        about(data.uid).mails.push(data);
      } else if (collection === 'bookkeeping' && data) {
        about(id).customers = noteBookkeeping(writers.get(id), data, call, time);
      } else if (collection === 'credit_history' || collection === 'user_subscriptions') {
        const writer = writers.get(owner ?? id);
        demand(data || writer.deletion, 'Only a deletion removes an account or an entry');
        if (!data) writer.erased = true;
        else if (owner) about(owner).entries.push({ id, data });
        else about(id).document = data;
      }
    }
    for (const [uid, change] of changes) judgeCommit({ writer: writers.get(uid), call, time, count }, change);
  }

  return {
    writers,
    mails,
    consents,
    customersOf,
    committed,
    noteRenewal,

    signedUp(uid, address, verified) {
      writers.set(uid, newWriter(uid, address, verified));
      return writers.get(uid);
    },

    providerChanged() {
      readings.clear();
      outsideEvents++;
    },

    /** Called before a provider call takes effect. Returns what to call with its result. */
    providerCalled(call, method, [subject]) {
      const before = method === 'switchToAnnual' && subscriptionOf(subject);
      return (result) => {
        if (!READS.includes(method)) readings.clear();
        if (method === 'fetchBilling') noteFetch(call, subject);
        if (method === 'deleteCustomer') noteDuplicatesAtDeletion(call, subject);
        if (method === 'renew') noteRenewal(subject);
        if (method === 'createCustomer') {
          owners.set(result, writers.get(subject.uid));
          owners.get(result).customerIds.add(result);
        }
        const charge = before && subscriptionOf(subject).charges[before.charges.length];
        if (!charge) return;
        judgeUpgrade(before, charge, call.quote);
        count('switched to annual');
      };
    },

    sent(call, mail) {
      if (mails.get(mail.id)?.sentBy) count('mail sent again under its id');
      judgeSent(mails.get(mail.id), call, mail);
    },

    asked(call) {
      const { writer } = call;
      call.outsideEvents = outsideEvents;
      if (!writer) return;
      const { verified, renewals, sessions, timesEmptied, plan, bonus } = writer;
      const wasEmpty = plan !== null && planAt(plan, now()).credits + bonus === 0;
      const revoked = call.session < writer.revokedSessions;
      const released = writer.requests.get(call.requestId)?.released;
      Object.assign(call, {
        released,
        verified,
        renewals,
        sessions,
        revoked,
        timesEmptied,
        wasEmpty,
      });
    },

    answered(call, answer) {
      const { writer } = call;
      const quiet = !call.overlapped && call.startedAt === now() && call.outsideEvents === outsideEvents;
      judgeAnswer({ writer, call, quiet, time: now(), count, customers: () => customersOf(writer) }, answer);
    },
  };
}
