import { demand, demandSame } from '../violation.ts';
import { demandPacksSettled, judgeEntry } from './entries.ts';
import { judgeQueued, newsOf } from './mail.ts';
import { allowanceName, begin, expectedView, follow, planAt, shown } from './plan.ts';
import { lastsUntil } from './provider.ts';
import { monthStart } from './terms.ts';

function startTrial({ writer, call, time, count }) {
  demand(call.writer === writer, 'A trial starts with the writer’s own visit');
  demand(writer.verified, 'A trial needs a verified address');
  demand(!writer.address.hadTrial, 'An address has one trial');
  demand(!writer.hadPro, 'Buying Pro forfeits the trial');
  writer.address.hadTrial = true;
  writer.plan = begin(writer.plan, 'trial', time);
  count('trial started');
}

function passTime(context, document) {
  const { writer, time, count } = context;
  const before = writer.plan;
  writer.plan = before && planAt(before, time);
  if (before && before.tier !== writer.plan.tier) count(`${before.tier} ran out`);
  if (document?.status === 'trialing' && writer.plan?.tier !== 'trial') startTrial(context);
  writer.plan ??= begin(null, 'free', time);
}

/** Follows the customers that a sync fetched, and returns the news in them. */
function learn({ writer, time, count }, customers, told) {
  for (const { id, revision } of customers) {
    demand(revision >= (writer.revisions.get(id) ?? 0), 'A slow fetch never overwrites a newer one');
    writer.revisions.set(id, revision);
  }
  const [oldest, ...duplicates] = customers
    .flatMap(({ subscriptions }) => subscriptions)
    .filter((each) => each.running && !writer.duplicateIds.has(each.id) && time < lastsUntil(each))
    .toSorted((a, b) => a.startedAt - b.startedAt);
  for (const { id } of duplicates) writer.duplicateIds.add(id);
  const [event, plan] = follow(writer.plan, oldest, writer.duplicateIds, time);
  writer.plan = plan;
  writer.hadPro ||= plan.tier === 'pro';
  writer.syncedAt = time;
  if (event !== 'none' && event !== 'continued') count(`pro ${event}`);
  return newsOf(event, told, oldest);
}

function noteAllowance({ writer, count }, before) {
  const { plan } = writer;
  if (before && allowanceName(before) === allowanceName(plan)) return;
  const startedAt = monthStart(plan.anchor, plan.month);
  if (plan.tier === 'pro') writer.proMonths.add(startedAt);
  if (plan.month === 0) return;
  count(`${plan.tier} refilled`);
  const [start, anchor] = [new Date(startedAt), new Date(plan.anchor)];
  if (start.getUTCDate() !== anchor.getUTCDate()) count('refill moved to a short month’s end');
  if (start.getUTCMonth() === 1 && start.getUTCDate() === 29) count('refill on a leap day');
}

/**
 * Judges what one commit wrote about one writer: `document` if it wrote their account, and `customers` if it ended a
 * sync.
 */
export function judgeCommit(context, { document, entries, mails, customers }) {
  const { writer, call, time } = context;
  let news = [];
  if (document || customers) {
    demand(!writer.erased, 'Nothing brings a deleted account back');
    const before = writer.plan;
    passTime(context, document);
    const packs = customers?.flatMap((customer) => customer.packs) ?? [];
    if (customers) news = learn(context, customers, before?.subscription);
    noteAllowance(context, before);
    if (customers) call.synced = writer.plan;

    const packsBefore = writer.packs.size;
    for (const { id, data } of entries) judgeEntry({ ...context, packs }, id, data);
    demandPacksSettled(writer, packs);
    news.push(...Array(writer.packs.size - packsBefore).fill('pack'));

    if (document) Object.assign(writer, { view: shown(document), accountWrites: writer.accountWrites + 1 });
    demandSame(writer.view, expectedView(writer.plan, writer.bonus), 'The account holds what the rules give it');
    if (writer.view.total === 0) writer.timesEmptied++;
    demandSame(writer.sums, [writer.view.plan, writer.view.bonus], 'The entries add up to the balances');
  } else demand(entries.length === 0, 'Entries are written with their account');
  if (mails.length + news.length > 0) judgeQueued({ ...context, plan: planAt(writer.plan, time) }, mails, news);
}
