import { demand } from '../violation.ts';
import { confirmsDeletion } from './mail.ts';

// Changes of address: who may make one, who is told of it, and what it does to trials.

export const isLinkMail = ({ subject }) => subject.startsWith('Confirm your new email address');
const isNotice = ({ subject }) => subject.endsWith('account was changed');
export const isAboutAddress = (mail) => isNotice(mail) || mail.subject.endsWith('now uses this address');

export const hasHad = ({ email, former }, address) =>
  email === address || former.some((each) => each.email === address);

/** A call works with the address that it looked up, even if that has changed since. */
export function noteLookUp(call, writer) {
  const { email, inbox } = writer;
  call.seen.set(writer, [...(call.seen.get(writer) ?? []), { email, inbox }]);
}

export const seenBy = (call, writer) => call.seen.get(writer) ?? [writer];

export function noteLinkSent(call, { to, text }) {
  demand(call.command === 'request address' && to === call.place.email, 'A link goes only to the address asked for');
  call.writer.links.push({ place: call.place, code: /oobCode=(\S+)/.exec(text)[1], request: call, calledOff: false });
}

export function noteChange({ writer, call, count }, email) {
  const { link } = call;
  demand(call.writer === writer && link?.place.email === email, 'An address changes only by its own link');
  demand(!link.calledOff, 'A link works once, and not after it is called off');
  link.calledOff = true;
  writer.former.push({ email: writer.email, inbox: writer.inbox, duringDeletion: Boolean(writer.deletion) });
  Object.assign(writer, link.place, { verified: true });
  writer.revocationsAsked = writer.revokedSessions = writer.sessions;
  writer.inbox.movers = [...writer.inbox.movers, writer];
  count('address changed');
  if (writer.plan?.tier === 'trial') count('address changed during a trial');
  if (writer.plan?.subscription?.failed) count('address changed during a failed renewal');
}

export function judgeAddressMail(writer, mail) {
  if (!isNotice(mail)) return;
  demand(mail.to && mail.to === writer.former[writer.told]?.email, 'Each old address is told once', mail.to);
  writer.told++;
  if (writer.hadTrial && !writer.erased) (writer.former[writer.told] ?? writer).inbox.hadTrial = true;
}

export function isRightAddress({ writer, to: fixed, subject }, call, to) {
  if (isNotice({ subject })) return to === fixed;
  if (fixed && writer.former.some(({ email, duringDeletion }) => duringDeletion && email === to)) return true;
  return to === writer.email || seenBy(call, writer).some(({ email }) => email === to);
}

/** Whether an inbox of this writer's has had a trial, or has served another account that may have had one. */
export const mayLackTrial = (writer) =>
  [writer, ...writer.former].some(({ inbox }) => inbox.hadTrial || inbox.movers.some((other) => other !== writer));

/** Once the faults have stopped. If a deletion overtakes a change, the old address is told of one or the other. */
export function demandFollowed(writer, mails, emailsAtProvider) {
  const sent = mails.filter((mail) => mail.writer === writer && isNotice(mail) && mail.sentBy);
  const owed = writer.former.filter(({ duringDeletion }) => !duringDeletion);
  demand(sent.length >= owed.length, 'Each old address is told once', writer.email);
  for (const { email } of writer.former.filter(({ duringDeletion }) => duringDeletion)) {
    const isTold = (mail) =>
      mail.writer === writer && mail.to === email && mail.sentBy && (isNotice(mail) || confirmsDeletion(mail));
    demand(mails.some(isTold), 'Each old address is told once', email);
  }
  const stale = emailsAtProvider.filter((email) => email !== writer.email);
  demand(stale.length === 0, 'The provider has the writer’s address', stale);
}

const callOffEarlier = ({ call }) => {
  for (const link of call.earlierLinks) link.calledOff = true;
};

export const ADDRESS_SUCCESSES = {
  'request address': callOffEarlier,
  'cancel address': callOffEarlier,
  'confirm address'({ writer, call, count }, { status, email }) {
    demand(status !== 'changed' || hasHad(writer, email), 'A confirmed change of address is made');
    demand(status !== 'pending' || call.overlapped, 'A link that works is followed');
    count(`link: ${status}`);
  },
};
