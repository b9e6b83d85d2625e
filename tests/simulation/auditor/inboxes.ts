import { demand } from '../violation.ts';
import { seenBy } from './addresses.ts';
import { begin, endOfMonth, freeMonthIn, planAt } from './plan.ts';
import { SECOND } from './terms.ts';

// What the accounts of one inbox share: one Free month at a time, and their lost disputes.

export const newInbox = () => ({
  hadTrial: false,
  movers: [],
  /** The writer who is given its Free credits. */
  holder: null,
  /** The Free month that the last holder had begun. */
  freeMonth: null,
  /** The Free credits that any of its accounts was last shown, and when their month ends. */
  given: { credits: 0, until: 0 },
  lostDisputeIds: new Set(),
  liftedDisputeIds: new Set(),
  /** Those of its unverified accounts, which block only others like them. */
  unverifiedDisputeIds: new Set(),
  /** Its deleted accounts, each with the list that a dispute joins if it is lost later. */
  deleted: [],
});

export const isBlocked = ({ lostDisputeIds, liftedDisputeIds }) => !lostDisputeIds.isSubsetOf(liftedDisputeIds);

/** The inbox of the address that the server has on record. */
export const recordedInbox = (writer) =>
  [writer, ...writer.former].find(({ email }) => email === writer.recorded).inbox;

export function noteVerified(writer, document) {
  if (document) writer.servedVerified = document.account.freeCredits !== 'unverified';
}

export function shareDisputes(writer, count, inbox = recordedInbox(writer)) {
  const wasBlocked = isBlocked(writer);
  const own = writer.lostDisputeIds.difference(writer.borrowedDisputeIds);
  const list = writer.servedVerified ? 'lostDisputeIds' : 'unverifiedDisputeIds';
  inbox[list] = inbox[list].union(own);
  const lasting = own.union(inbox.lostDisputeIds);
  writer.borrowedDisputeIds = writer.servedVerified ? new Set() : inbox.unverifiedDisputeIds.difference(lasting);
  writer.lostDisputeIds = lasting.union(writer.borrowedDisputeIds);
  inbox.liftedDisputeIds = inbox.liftedDisputeIds.union(writer.liftedDisputeIds);
  writer.liftedDisputeIds = new Set(inbox.liftedDisputeIds);
  if (!wasBlocked && isBlocked(writer)) count('block outlived an account');
}

export function leavePayments(writer) {
  const inbox = recordedInbox(writer);
  const list = writer.servedVerified ? 'lostDisputeIds' : 'unverifiedDisputeIds';
  inbox.deleted = [...inbox.deleted, { writer, list, linkedIds: writer.linkedIds }];
}

const disputesOf = (customers) => customers.flatMap(({ charges }) => charges).flatMap(({ disputes }) => disputes);

/** The lost disputes of the inbox's deleted accounts that must block this writer, by the provider's own records. */
export function lostByDeleted(writer, customer) {
  const { deleted } = writer.recorded ? recordedInbox(writer) : writer.inbox;
  const counting = deleted.filter(({ list }) => list === 'lostDisputeIds' || !writer.servedVerified);
  const disputes = disputesOf(counting.flatMap(({ linkedIds }) => linkedIds.map(customer)));
  return new Set(disputes.filter(({ status }) => status === 'lost').map(({ id }) => id));
}

/** Remembers the disputes that are lost as the server asks about them, since an appeal can be won before it commits. */
export function noteDisputesAsked(writers, customersOf) {
  for (const writer of writers.filter(({ deletion }) => deletion)) {
    for (const { id, status } of disputesOf(customersOf(writer))) if (status === 'lost') writer.lostWhenAsked.add(id);
  }
}

/** Notes which of those the server has found. */
export function noteInbox(stored, writers, count) {
  for (const inbox of new Set(writers.filter(({ erased, recorded }) => erased && recorded).map(recordedInbox))) {
    for (const { writer, list } of inbox.deleted) {
      const found = writer.lostWhenAsked.intersection(new Set(stored[list])).difference(inbox[list]);
      if (found.size > 0) count('dispute lost after a deletion');
      inbox[list] = inbox[list].union(found);
    }
  }
}

export function leaveInbox(writer, plan, { keepsCredits }) {
  const inbox = [writer, ...writer.former].find((place) => place.inbox.holder === writer)?.inbox;
  if (!inbox) return;
  const month = freeMonthIn({ ...plan, withheld: false });
  const freeMonth = month && keepsCredits ? { ...month, credits: 0 } : month;
  Object.assign(inbox, { holder: null, freeMonth });
}

/** A Free account that is given an inbox's credits continues that inbox's month. */
function continueMonth(plan, left, time) {
  const { anchor, month, limit, credits } = left ?? begin(null, 'free', time);
  const continued = { ...plan, era: plan.era + 1, anchor, month, withheld: false };
  if (plan.withheld) return { ...continued, limit, credits };
  return left && endOfMonth(left) > endOfMonth(plan) ? continued : plan;
}

/** Judges what a commit says of the writer's Free credits. The key only tells the auditor that the inbox is another. */
export function noteFreeCredits({ writer, call, time, count }, { inboxKey = null }) {
  if (inboxKey === writer.inboxKey) return;
  leaveInbox(writer, planAt(writer.plan, time), { keepsCredits: true });
  writer.inboxKey = inboxKey;
  writer.plan = { ...writer.plan, entitled: inboxKey !== null };
  if (!inboxKey) return count('Free credits lost to another account');
  const { inbox } = seenBy(call, writer).at(-1);
  demand(writer.verified, 'Free credits need a verified address');
  demand(!inbox.holder, 'An inbox has one Free month at a time');
  const left = inbox.freeMonth && time < endOfMonth(inbox.freeMonth) ? inbox.freeMonth : null;
  const { tier, paused } = writer.plan;
  if (tier === 'free') {
    writer.plan = continueMonth(writer.plan, left, time);
    if (writer.plan.anchor === inbox.freeMonth?.anchor) count('Free month outlived an account');
  } else if (left && !(paused && endOfMonth(paused) >= endOfMonth(left)))
    writer.plan = { ...writer.plan, paused: left };
  Object.assign(inbox, { holder: writer, freeMonth: null });
}

/**
 * The bound on Free credits, judged on what accounts are shown and not on the auditor's own plan. An account that changes
 * its address brings another inbox's month along, so only that plan judges it.
 */
export function judgeFreeBound({ writer, call, time }, { planId, status, plan, nextReset }) {
  const { inbox, former } = writer;
  // An account whose credits are withheld shows none, and its own month can end at the same moment.
  const isUsedUp = inbox.holder === writer && nextReset === inbox.given.until;
  const isGiven = planId === 'free' && status !== 'trialing' && (plan > 0 || isUsedUp);
  if (!isGiven || former.length + inbox.movers.length > 0) return;
  const { credits, until } = inbox.given;
  const isSameMonth = nextReset === until && plan <= credits + (call.command === 'release' ? 1 : 0);
  // On a wrong clock `time` is the provider's, in whole seconds, so the month can have ended just after it.
  const isOver = (call.clockErrorMs ? time + SECOND - 1 : time) >= until;
  demand(isSameMonth || isOver, 'No Free credits come before the inbox’s month is over', { credits, until });
  if (plan > 0 || call.command === 'spend') inbox.given = { credits: plan, until: nextReset };
}
