import { demand, demandSame } from '../violation.ts';
import { hasHad, isRightAddress } from './addresses.ts';
import { allowanceName } from './plan.ts';
import { judgeMailedPrice } from './prices.ts';
import { ANNUAL_NOTICE, DAILY_NOTICES, DAY, DISCOUNT_NOTICE, HOUR, monthAt, TRIAL, TRIAL_NOTICE } from './terms.ts';

const SUBJECTS = Object.entries({
  welcome: /^Welcome/,
  pack: /add-on credits$/,
  changed: /has changed$/,
  cancelled: /is canceled$/,
  ended: /has ended$/,
  'on hold': /is on hold$/,
  failed: /payment failed$/,
  confirm: /^Please confirm/,
  'trial reminder': /trial ends soon$/,
  'annual reminder': /renews soon$/,
  'yearly reminder': /^A yearly reminder/,
  'discount reminder': /(discount ends|price goes up) soon$/,
  receipt: /^Your receipt/,
  'last credit': /used your last/,
  deleted: /account has been deleted$/,
});

const kindOf = ({ subject }) => SUBJECTS.find(([, pattern]) => pattern.test(subject))?.[0] ?? subject;

export const queuedMail = (writer, { to, subject }, queuedAt) => ({
  queuedAt,
  writer,
  to,
  subject,
  wasVerified: writer.verified,
  sentBy: null,
});

export const confirmsDeletion = (mail) => kindOf(mail) === 'deleted';

/** Of a mail that is removed. A release takes back an unsent note on the last credit, which can then come again. */
export const isRecalled = (mail) => mail && kindOf(mail) === 'last credit' && !mail.sentBy && !mail.writer.deletion;

export const forgetNote = ({ reminded }) =>
  reminded.delete([...reminded].findLast((fact) => fact.startsWith('last credit')));

export const announcesDevice = ({ subject }) => subject.startsWith('A new computer');

const isNotice = (mail) => announcesDevice(mail) || kindOf(mail) === 'last credit';

/** What anyone can cause without paying shares the notices' limit. */
const isLimited = (mail) =>
  isNotice(mail) || /^(Confirm your new email|Complete your)|has this address$/.test(mail.subject);

/** A notice is dropped once its inbox has had its fill for the day. Those that count may be sent after it. */
export function isOneTooMany({ writers, deliveries }, mail) {
  const { writer, droppedAt, wasVerified } = mail;
  const limit = DAILY_NOTICES[wasVerified ? 'verified' : 'unverified'];
  const holders = [...writers.values()].filter(({ inbox }) => inbox === writer.inbox);
  const others = deliveries
    .filter(({ queuedAt, at }) => queuedAt <= droppedAt && at >= droppedAt - DAY)
    .filter((other) => isLimited(other) && holders.some((each) => hasHad(each, other.to)));
  return isNotice(mail) && others.length >= limit;
}

export function remindersDue({ tier, anchor, subscription }, time) {
  if (tier === 'trial') return time >= anchor + TRIAL - TRIAL_NOTICE ? [{ kind: 'trial reminder', fact: 'trial' }] : [];
  if (!subscription || subscription.cancelAt) return [];
  const { id, cycle, startedAt, periodEnd, discountedCents, nextCycle, nextCents, nextListCents } = subscription;
  const renewsWithin = (notice) => time >= periodEnd - notice && time < periodEnd;
  const years = Math.floor(monthAt(startedAt, time) / 12);
  return [
    cycle === 'annual' &&
      renewsWithin(ANNUAL_NOTICE) && { kind: 'annual reminder', fact: `${id} renews at ${periodEnd}` },
    cycle !== 'annual' && years > 0 && { kind: 'yearly reminder', fact: `${id} is ${years}` },
    discountedCents !== null &&
      (nextCycle ? nextCents >= nextListCents : nextCents > discountedCents) &&
      renewsWithin(DISCOUNT_NOTICE) && { kind: 'discount reminder', fact: `${id} costs more at ${periodEnd}` },
  ].filter(Boolean);
}

const chargesOf = (customers) => customers.flatMap(({ charges }) => charges);

/** A receipt can stand alone or in the mail about a purchase. */
export const holdsReceipt = ({ text }) => /^Paid: /m.test(text);

export function judgeReceipt({ receipted }, customers, mailId, { text }) {
  const charge = chargesOf(customers).find(({ id }) => mailId.endsWith(`-${id}`));
  const isTrue = charge && !receipted.has(charge.id) && text.includes(`Paid: $${(charge.cents / 100).toFixed(2)}\n`);
  demand(isTrue, 'A payment gets one receipt, for what was charged', mailId);
  receipted.add(charge.id);
}

/** A charge for nothing that we sell may wait for an hour. */
export function demandReceipts({ receipted }, customers, time) {
  for (const { id, invoiceId, paidAt } of chargesOf(customers)) {
    const isOwed = (invoiceId || paidAt <= time - HOUR) && paidAt > time - 60 * DAY;
    demand(!isOwed || receipted.has(id), 'Every payment gets a receipt', id);
  }
}

function paymentNews(known, { failed, paidUntil, needsConfirmation }) {
  if (!failed) return [];
  const knownToFail = known?.failed && known.paidUntil === paidUntil;
  if (needsConfirmation) return knownToFail && known.needsConfirmation ? [] : ['confirm'];
  return knownToFail ? [] : ['failed'];
}

/** The news about a subscription that gives Pro. `told` is the one that the writer last saw, or `null` for Free. */
export function newsOfPro(event, told, subscription) {
  const { cancelAt, failed } = subscription;
  const known = event === 'started' ? null : told;
  const news = [...(event === 'started' ? ['welcome'] : []), ...paymentNews(known, subscription)];
  if (cancelAt && cancelAt !== known?.cancelAt) news.push('cancelled');
  const differs = (term) => known[term] !== subscription[term];
  const newTerms = known
    ? ['cancelAt', 'cycle', 'nextCycle', 'nextCents', 'tax'].some(differs)
    : event !== 'started' && !failed;
  if (newTerms && !cancelAt) news.push('changed');
  return news;
}

/** The news once the provider has confirmed that no subscription gives Pro. */
export function newsOfLapse({ reminded }, { untold, held: known }, held) {
  if (!held) return untold || known ? ['ended'] : [];
  // The first renewal after a hold can fail too. Each of the two mails about it goes out once.
  const fact = (kind) => `${kind} ${held.id} ${held.periodStart}`;
  const sameRenewal = known?.periodStart === held.periodStart ? known : null;
  const news = paymentNews(sameRenewal, held).filter((kind) => !reminded.has(fact(kind)));
  for (const kind of news) reminded.add(fact(kind));
  return untold ? ['on hold', ...news] : news;
}

/** A commit queues a mail for each piece of its news, perhaps the reminder that is due, and nothing else. */
export function judgeQueued({ writer, plan, time, count }, mails, news) {
  const kinds = mails.map(kindOf);
  for (const kind of kinds) count(`mail: ${kind}`);
  for (const kind of kinds.filter((each) => each.endsWith('reminder'))) {
    const due = remindersDue(plan, time).find((each) => each.kind === kind);
    demand(due && !writer.reminded.has(due.fact), 'A reminder goes out when it is due, and once', kind);
    writer.reminded.add(due.fact);
  }
  for (const mail of mails) judgeMailedPrice(mail, plan.subscription);
  if (kinds.includes('last credit')) {
    const fact = `last credit of ${allowanceName(plan)}`;
    const isDue = writer.view.plan + writer.view.bonus === 0 && !writer.reminded.has(fact);
    demand(isDue, 'The note on the last credit is true, and comes once per allowance');
    writer.reminded.add(fact);
  }
  const others = kinds.filter((kind) => !/reminder$|receipt|last credit/.test(kind));
  demandSame(others.toSorted(), news.toSorted(), 'Each fact is mailed once, by the commit that learns of it');
}

export function judgeSent(queued, call, mail) {
  demand(queued, 'Only queued mail is sent', mail.id);
  demand(isRightAddress(queued, call, mail.to), 'Mail goes to its own writer', mail.to);
  demand(!queued.sentBy || queued.sentBy.faulted, 'A mail is sent again only if its sender failed', mail.subject);
  demand(!confirmsDeletion(mail) || queued.writer.deletion?.finished, 'Only a finished deletion is confirmed');
  queued.sentBy = call;
}
