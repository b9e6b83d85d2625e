import { demand, demandSame } from '../violation.ts';
import { ANNUAL_NOTICE, monthAt, TRIAL, TRIAL_NOTICE } from './terms.ts';

const SUBJECTS = Object.entries({
  welcome: /^Welcome/,
  pack: /add-on credits$/,
  changed: /has changed$/,
  cancelled: /is cancelled$/,
  ended: /has ended$/,
  failed: /payment failed$/,
  'trial reminder': /trial ends soon$/,
  'annual reminder': /renews soon$/,
  'yearly reminder': /^A yearly reminder/,
});

const kindOf = ({ subject }) => SUBJECTS.find(([, pattern]) => pattern.test(subject))?.[0] ?? subject;

/** The reminder that is due, if one is. */
export function reminderDue({ tier, anchor, subscription }, time) {
  if (tier === 'trial') return time >= anchor + TRIAL - TRIAL_NOTICE ? { kind: 'trial reminder', fact: 'trial' } : null;
  if (!subscription || subscription.cancelAt) return null;
  const { id, cycle, startedAt, periodEnd } = subscription;
  if (cycle === 'annual') {
    const due = time >= periodEnd - ANNUAL_NOTICE && time < periodEnd;
    return due ? { kind: 'annual reminder', fact: `${id} renews at ${periodEnd}` } : null;
  }
  const years = Math.floor(monthAt(startedAt, time) / 12);
  return years > 0 ? { kind: 'yearly reminder', fact: `${id} is ${years}` } : null;
}

/** The news in a sync. `told` is the subscription as the writer last saw it, or `null` if they saw Free. */
export function newsOf(event, told, subscription) {
  if (event === 'none') return [];
  if (event === 'ended') return told.cancelAt && told.paidUntil >= told.cancelAt ? [] : ['ended'];
  const { cancelAt, failed, paidUntil, cycle, nextCycle } = subscription;
  const known = event === 'started' ? null : told;
  const news = event === 'started' ? ['welcome'] : [];
  if (cancelAt && !known?.cancelAt) news.push('cancelled');
  if (failed && !(known?.failed && known.paidUntil === paidUntil)) news.push('failed');
  const newTerms = known ? known.cancelAt || known.cycle !== cycle || known.nextCycle !== nextCycle : news.length === 0;
  if (newTerms && !cancelAt) news.push('changed');
  return news;
}

/** A commit queues a mail for each piece of its news, perhaps the reminder that is due, and nothing else. */
export function judgeQueued({ writer, plan, time, count }, mails, news) {
  const kinds = mails.map(kindOf);
  for (const kind of kinds) count(`mail: ${kind}`);
  for (const kind of kinds.filter((each) => each.endsWith('reminder'))) {
    const due = reminderDue(plan, time);
    demand(due?.kind === kind && !writer.reminded.has(due.fact), 'A reminder goes out when it is due, and once', kind);
    writer.reminded.add(due.fact);
  }
  const others = kinds.filter((kind) => !kind.endsWith('reminder'));
  demandSame(others.toSorted(), news.toSorted(), 'Each fact is mailed once, by the commit that learns of it');
}

export function judgeSent(queued, call, mail) {
  demand(queued, 'Only queued mail is sent', mail.id);
  demand(mail.to === queued.writer.email, 'Mail goes to its own writer', mail.to);
  demand(!queued.sentBy || queued.sentBy.faulted, 'A mail is sent again only if its sender failed', mail.subject);
  queued.sentBy = call;
}
