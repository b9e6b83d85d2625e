import { demand } from '../violation.ts';
import {
  hasHad,
  isAboutAddress,
  isLinkMail,
  judgeAddressMail,
  noteChange,
  noteLinkSent,
  noteLookUp,
} from './addresses.ts';
import { judgeAnswer } from './answers.ts';
import { judgeCommit, noteErasure } from './commits.ts';
import { judgeEnding } from './endings.ts';
import { lostByDeleted, noteDisputesAsked, noteInbox, noteVerified, recordedInbox, shareDisputes } from './inboxes.ts';
import {
  announcesDevice,
  confirmsDeletion,
  forgetNote,
  holdsReceipt,
  isRecalled,
  judgeReceipt,
  judgeSent,
  queuedMail,
} from './mail.ts';
import { backUp, newWriter } from './memory.ts';
import { planAt, spendable } from './plan.ts';
import { judgeUpgrade } from './prices.ts';
import { readCustomer, subscriptionsOf } from './provider.ts';
import { isRefundMail, judgeRefundMail, noteOrder, watchRefund } from './refunds.ts';
import { SECOND } from './terms.ts';
import { isStatementMail, noteStatement, noteStatementMail } from './withdrawals.ts';

const isRead = (method) => /^(fetch|list|find|quote|read)/.test(method);

const ENDINGS = ['refundAndEnd', 'endIfUnpaid', 'endNow'];

/**
 * Watches every commit, provider call, mail and answer, and keeps its own account of each writer. It imports nothing
 * from the product. `recordOf` reads a customer in the provider's records.
 */
export function createAuditor({ recordOf, now, count, settings }) {
  const writers = new Map();
  const owners = new Map();
  const mails = new Map();
  const deliveries = [];
  const consentIds = new Set();
  /** Every consent that was ever recorded, even one that a restore has lost. */
  const consents = [];
  const readings = new Map();
  let outsideEvents = 0;

  function customer(id) {
    const at = now();
    if (readings.get(id)?.at !== at) readings.set(id, { at, customer: readCustomer(recordOf(id)) });
    return readings.get(id).customer;
  }

  const customersOf = (writer) => [...writer.customerIds].map(customer);

  const subscriptionIn = (writer, id) => subscriptionsOf(customersOf(writer)).find((each) => each.id === id);

  const subscriberOf = (id) => [...writers.values()].find((writer) => subscriptionIn(writer, id));

  const isWon = (disputeId) =>
    readCustomer(recordOf(disputeId)).charges.some(({ disputes }) =>
      disputes.some(({ id, status }) => id === disputeId && status === 'won'),
    );

  function noteFetch(call, id) {
    const fetched = call.fetched.get(owners.get(id)) ?? new Map();
    call.fetched.set(owners.get(id), fetched.set(id, { ...customer(id), asOf: now() - (now() % SECOND) }));
  }

  function noteRenewal(subscriptionId) {
    const writer = subscriberOf(subscriptionId);
    writer.renewals++;
    for (const each of writer.cancellations) if (each.subscriptionId === subscriptionId) each.withdrawnAt ??= now();
  }

  function noteDeletion(writer, call, time) {
    const byOperator = call.command === 'operator delete' && hasHad(writer, call.email);
    demand(
      byOperator || (call.writer === writer && call.command === 'delete'),
      'An account is deleted only on request',
    );
    const checkouts = customersOf(writer).flatMap((each) => each.checkouts);
    const submitted = new Set(checkouts.filter(({ status }) => status === 'complete').map(({ id }) => id));
    // The request counts from the moment at which the server dated it.
    writer.deletion = { at: time, submitted };
  }

  /** Returns what the sync fetched, if this write ends one. */
  function noteBookkeeping(writer, bookkeeping, { document, onlyAsks }, call, time) {
    const { syncVersion, customerIds, duplicateIds, liftedDisputeIds, deletion } = bookkeeping;
    const isSync = syncVersion > writer.syncVersion && customerIds.length === writer.linkedIds.length && !deletion;
    Object.assign(writer, { syncVersion, linkedIds: customerIds });
    if (deletion && !writer.deletion) noteDeletion(writer, call, time);
    if (deletion?.finishedAt) writer.deletion = { ...writer.deletion, finished: true };
    if (bookkeeping.address && bookkeeping.address.email !== writer.recorded) {
      if (writer.recorded) shareDisputes(writer, count);
      writer.recorded = bookkeeping.address.email;
      noteVerified(writer, document);
      shareDisputes(writer, count);
    }
    // A deletion looks for lost disputes too, so that their block passes to the next account.
    if (deletion) for (const id of bookkeeping.lostDisputeIds) writer.lostDisputeIds.add(id);
    const lifted = new Set(liftedDisputeIds).difference(writer.liftedDisputeIds);
    if (lifted.size > 0 && !lifted.isSubsetOf(recordedInbox(writer).liftedDisputeIds)) {
      const byOperator = call.command === 'unblock' && hasHad(writer, call.email);
      const byAppeal = [...lifted.difference(recordedInbox(writer).liftedDisputeIds)].every(isWon);
      demand(byOperator || byAppeal, 'Only the operator or a won appeal lifts a block');
      writer.liftedDisputeIds = new Set(liftedDisputeIds);
      count(byOperator ? 'block lifted' : 'block lifted by an appeal');
    }
    const fetched = call.fetched.get(writer);
    if (!isSync || onlyAsks || (!fetched && customerIds.length > 0)) return null;
    call.fetched.delete(writer);
    return { customers: customerIds.flatMap((id) => fetched.get(id) ?? []), duplicateIds };
  }

  function noteReport(writer, report) {
    writer.report = report?.items.map(({ subjectId }) => subjectId) ?? [];
    for (const id of writer.report) writer.everReported.add(id);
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
        demand(data && !consentIds.has(id), 'A consent is never changed or removed');
        consentIds.add(id);
        consents.push(data);
      } else if (collection === 'mail' && data && !mails.has(id)) {
        mails.set(id, queuedMail(writers.get(data.uid), data, now()));
        if (holdsReceipt(data)) judgeReceipt(writers.get(data.uid), customersOf(writers.get(data.uid)), id, data);
        if (confirmsDeletion(data)) count('mail: deleted');
        else if (isAboutAddress(data)) judgeAddressMail(writers.get(data.uid), data);
        else if (isStatementMail(data)) noteStatementMail(writers.get(data.uid), data);
        else if (announcesDevice(data)) count('mail: new device');
        else if (isRefundMail(data))
          judgeRefundMail(writers.get(data.uid), customersOf(writers.get(data.uid)), id, data, count);
        else about(data.uid).mails.push(data);
      } else if (collection === 'mail' && data?.undeliverable) {
        mails.get(id).droppedAt = now();
      } else if (collection === 'mail' && !data && isRecalled(mails.get(id))) {
        forgetNote(mails.get(id).writer);
        mails.delete(id);
      } else if (collection === 'refund_orders' && data) {
        noteOrder(writers.get(data.uid), customersOf(writers.get(data.uid)), call, id, data);
      } else if (collection === 'statements') {
        const writer = writers.get(data.uid);
        noteStatement({ writer, call, time, count, customers: customersOf(writer) }, id, data);
      } else if (collection === 'carry_overs' && data && writes.length === 1) {
        noteInbox(data, [...writers.values()], count);
      } else if (collection === 'devices' && !data && call.command === 'sign out everywhere') {
        call.writer.signedOutIds.add(id);
      } else if (collection === 'billing_reports') {
        noteReport(writers.get(id), data);
        about(id).reported = true;
      } else if (collection === 'bookkeeping' && data) {
        const { document } = about(id);
        // Closing a refund's order only asks for a sync, though another branch of its sweep may have fetched for one.
        const onlyAsks = !document && writes.some((each) => each.path === 'sync_queue' && each.id === id && each.data);
        about(id).sync = noteBookkeeping(writers.get(id), data, { document, onlyAsks }, call, time);
      } else if (collection === 'credit_history' || collection === 'user_subscriptions') {
        const writer = writers.get(owner ?? id);
        demand(data || writer.deletion, 'Only a deletion removes an account or an entry');
        if (!data) noteErasure(writer, time, count);
        else if (owner) about(owner).entries.push({ id, data });
        else about(id).document = data;
      }
    }
    for (const [uid, change] of changes) {
      // On a wrong clock, a sync goes by the time at which the provider answered.
      const trusted =
        (call.clockErrorMs && change.sync && (change.sync.customers.at(-1)?.asOf ?? call.providerTime)) || time;
      judgeCommit({ writer: writers.get(uid), call, time: trusted, count, settings, subscriptionIn }, change);
    }
  }

  /** Returns what judges a call on a subscription, once it has taken effect. */
  function watchSubscription(call, method, id) {
    const writer = subscriberOf(id);
    const before = subscriptionIn(writer, id);
    return () => {
      const after = subscriptionIn(writer, id);
      if (before.endedAt === null && after.endedAt !== null) judgeEnding({ writer, call, time: now(), count }, before);
      const invoice = after.invoices[before.invoices.length];
      if (method !== 'switchToAnnual' || !invoice) return;
      judgeUpgrade(invoice, call.quote);
      count(invoice.status === 'paid' ? 'switched to annual' : 'switch waited for 3D Secure');
    };
  }

  return {
    writers,
    mails,
    deliveries,
    consents,
    customersOf,
    committed,
    noteRenewal,
    backUp: () => backUp({ writers, mails, consentIds }),

    signedUp(uid, person) {
      writers.set(uid, newWriter(uid, person));
      return writers.get(uid);
    },

    providerChanged(writer?) {
      readings.clear();
      outsideEvents++;
      for (const { id, held, odd } of writer ? subscriptionsOf(customersOf(writer)) : []) {
        if (held || odd) writer.unusualIds.add(id);
      }
    },

    /** Called before a provider call takes effect. Returns what to call with its result. */
    providerCalled(call, method, [subject, , request]) {
      const judge =
        method === 'refundUpTo' && request
          ? watchRefund(writers, customersOf, subject)
          : [...ENDINGS, 'switchToAnnual'].includes(method) && watchSubscription(call, method, subject);
      if (method === 'deleteCustomer')
        demand(owners.get(subject).deletion, 'A customer is deleted only with its account');
      return (result) => {
        if (!isRead(method)) readings.clear();
        if (method === 'fetchBilling') noteFetch(call, subject);
        if (method === 'listDisputes') noteDisputesAsked([...writers.values()], customersOf);
        if (method === 'fetchTime') call.providerTime = now() - (now() % SECOND);
        if (method === 'renew') noteRenewal(subject);
        if (method === 'payWithChosenCard') {
          call.triedCards.add(subject);
          count('newest card tried');
        }
        if (method === 'createCustomer') {
          owners.set(result, writers.get(subject.uid));
          owners.get(result).customerIds.add(result);
        }
        if (judge) judge();
      };
    },

    identityAnswered(call, method, uid, email) {
      if (method === 'findByUid' && writers.has(uid)) noteLookUp(call, writers.get(uid));
      if (method === 'changeEmail') noteChange({ writer: writers.get(uid), call, count }, email);
    },

    sent(call, mail) {
      deliveries.push({ ...mail, queuedAt: mails.get(mail.id)?.queuedAt ?? now(), at: now() });
      if (call.command === 'state' && mail.subject.endsWith('has this address')) return;
      if (isLinkMail(mail)) return noteLinkSent(call, mail);
      if (mails.get(mail.id)?.sentBy) count('mail sent again under its id');
      judgeSent(mails.get(mail.id), call, mail);
    },

    asked(call) {
      const { writer } = call;
      Object.assign(call, {
        outsideEvents,
        seen: new Map(),
        fetched: new Map(),
        endings: new Map(),
        triedCards: new Set(),
      });
      if (!writer) return;
      if (call.link) writer.confirmations.push(call);
      const { verified, renewals, sessions, timesEmptied, plan, bonus } = writer;
      const wasEmpty = plan !== null && spendable(planAt(plan, now())) + bonus === 0;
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
        lostByDeleted: lostByDeleted(writer, customer),
      });
    },

    answered(call, answer) {
      const { writer } = call;
      call.answered = true;
      const quiet = !call.overlapped && call.startedAt === now() && call.outsideEvents === outsideEvents;
      const stillLost = () => lostByDeleted(writer, customer).intersection(call.lostByDeleted);
      judgeAnswer({ writer, call, quiet, time: now(), count, stillLost, customers: () => customersOf(writer) }, answer);
    },
  };
}
