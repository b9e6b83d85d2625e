import { demand, demandSame } from '../violation.ts';
import { seenBy } from './addresses.ts';
import { judgeEntry } from './entries.ts';
import { demandPacksSettled } from './packs.ts';
import {
  isBlocked,
  judgeFreeBound,
  leaveInbox,
  leavePayments,
  noteFreeCredits,
  noteVerified,
  recordedInbox,
  shareDisputes,
} from './inboxes.ts';
import { demandReceipts, judgeQueued, newsOfLapse, newsOfPro } from './mail.ts';
import { allowanceName, begin, expectedView, follow, planAt, shown, spendable } from './plan.ts';
import { judgeShownPrice } from './prices.ts';
import { subscriptionsOf } from './provider.ts';
import { demandRefundsTold } from './refunds.ts';
import { demandReported, needingALook } from './reports.ts';
import { ranTogether, sortOut, wasChargedLate } from './standing.ts';
import { monthStart } from './terms.ts';

function startTrial({ writer, call, time, count }) {
  demand(call.writer === writer, 'A trial starts with the writer’s own visit');
  demand(writer.verified, 'A trial needs a verified address');
  const [{ inbox }] = seenBy(call, writer);
  demand(!inbox.hadTrial, 'An inbox has one trial');
  demand(!writer.hadTrial, 'An account has one trial');
  demand(!writer.hadPro, 'Buying Pro forfeits the trial');
  inbox.hadTrial = writer.hadTrial = true;
  writer.plan = begin(writer.plan, 'trial', time);
  count('trial started');
}

export function noteErasure(writer, time, count) {
  if (writer.plan && !writer.erased) {
    shareDisputes(writer, count);
    leavePayments(writer);
    leaveInbox(writer, planAt(writer.plan, time), { keepsCredits: false });
  }
  writer.erased = true;
}

function passTime(context, document) {
  const { writer, time, count } = context;
  const before = writer.plan;
  writer.plan = before ? planAt(before, time) : begin(null, 'free', time);
  if (before && before.tier !== writer.plan.tier) count(`${before.tier} ran out`);
  if (document?.status === 'trialing' && writer.plan.tier !== 'trial') startTrial(context);
  noteVerified(writer, document);
  if (document) noteFreeCredits(context, document.account);
}

/** Follows the customers that a sync fetched, and returns the news in them. */
function learn({ writer, call, time, count }, { customers, duplicateIds }, told) {
  writer.trustsBackup = false;
  for (const { id, revision, charges } of customers) {
    writer.revisions.set(id, revision);
    const lost = charges.flatMap(({ disputes }) => disputes).filter(({ status }) => status === 'lost');
    for (const dispute of lost) writer.lostDisputeIds.add(dispute.id);
    const appealed = charges
      .flatMap(({ disputes }) => disputes)
      .filter(({ id, status }) => status === 'won' && writer.lostDisputeIds.has(id));
    for (const { id } of appealed)
      demand(
        writer.liftedDisputeIds.has(id) || recordedInbox(writer).liftedDisputeIds.has(id),
        'A won appeal lifts its block',
        id,
      );
  }
  shareDisputes(writer, count);
  demandReported(writer, needingALook(customers, writer));
  demandRefundsTold(writer, customers, time);
  demandReceipts(writer, customers, time);
  const subscriptions = subscriptionsOf(customers);
  const { counting, held, endings } = sortOut(subscriptions, writer, time);
  function drop(id, reason) {
    writer.refunded.set(id, reason);
    const subscription = subscriptions.find((each) => each.id === id);
    // A late charge bought nothing, even if a renewal later wipes its cancellation from the provider's records.
    const paidIds = subscription.periods.slice(0, wasChargedLate(subscription) ? -1 : undefined).map((each) => each.id);
    if (!writer.dropped.has(id)) writer.dropped.set(id, { at: time, paidIds });
  }
  for (const [id, reason] of endings) {
    const subscription = subscriptions.find((each) => each.id === id);
    call.endings.set(id, { reason, ...subscription, isBesideAnother: Boolean(counting) });
    if (wasChargedLate(subscription)) drop(id, reason);
  }
  // The server chooses between a full refund and a share. One that it will refund in full never counts again.
  for (const id of duplicateIds.filter((each) => !writer.refunded.has(each))) {
    demand(endings.get(id) === 'a duplicate', 'Of two subscriptions, the older that is paid for stays', id);
    drop(id, 'a duplicate');
  }
  // A restore can forget that decision.
  writer.dropped.delete(counting?.id);
  const isDoubled = (each) => duplicateIds.includes(each.id) || (!each.odd && ranTogether(each, counting));
  const doubledIds = counting ? subscriptions.filter(isDoubled).map(({ id }) => id) : [];
  const { anchor } = writer.plan;
  const [event, plan] = follow(writer.plan, counting, doubledIds, time);
  writer.plan = plan;
  writer.hadPro ||= plan.tier === 'pro';
  if (event !== 'none' && event !== 'continued') count(`pro ${event}`);
  if (event === 'continued' && plan.anchor !== anchor) count('restarted cycle refilled');
  if (counting) return newsOfPro(event, told, counting);
  // The mail says that nothing more will be charged, so it waits until the provider has been told.
  if (endings.size + duplicateIds.length > 0) return [];
  writer.plan = { ...plan, untold: false, held: held ?? null };
  return newsOfLapse(writer, plan, held);
}

function noteAllowance({ writer, count, subscriptionIn }, before) {
  const { plan } = writer;
  if (before && allowanceName(before) === allowanceName(plan)) return;
  const startedAt = monthStart(plan.anchor, plan.month);
  // A month that began during a hold is given from the moment at which paid time starts again.
  const paidFrom = plan.subscription?.periods.find(({ to }) => to > startedAt)?.from ?? 0;
  // Between a restore and the next sync, a year can refill that has been ended and refunded since the backup.
  const isOver = () => writer.trustsBackup && !subscriptionIn(writer, plan.subscription?.id)?.running;
  if (plan.tier === 'pro' && !isOver()) writer.proMonths.add(Math.max(startedAt, paidFrom));
  if (before?.tier === 'pro' && plan.tier === 'free' && plan.anchor === before.paused?.anchor)
    count('Free month outlived Pro');
  if (plan.month === 0) return;
  count(`${plan.tier} refilled`);
  const [start, anchor] = [new Date(startedAt), new Date(plan.anchor)];
  if (start.getUTCDate() !== anchor.getUTCDate()) count('refill moved to a short month’s end');
  if (start.getUTCMonth() === 1 && start.getUTCDate() === 29) count('refill on a leap day');
}

/** Judges what one commit wrote about one writer: `document` if it wrote their account, and `sync` if it ended one. */
export function judgeCommit(context, { document, entries, mails, sync, reported }) {
  const { writer, call, time } = context;
  const isStale = sync?.customers.some(({ id, revision }) => revision < (writer.revisions.get(id) ?? 0));
  demand(!isStale || !(document || reported), 'A slow fetch never overwrites a newer one');
  const fresh = isStale ? null : sync;
  let news = [];
  if (document || fresh) {
    demand(!writer.erased, 'Nothing brings a deleted account back');
    const before = writer.plan;
    if (document) judgeFreeBound(context, shown(document));
    passTime(context, document);
    const packs = fresh?.customers.flatMap((customer) => customer.packs) ?? [];
    if (fresh) news = learn(context, fresh, before?.subscription);
    noteAllowance(context, before);

    const packsBefore = writer.packs.size;
    for (const { id, data } of entries) judgeEntry({ ...context, packs }, id, data);
    demandPacksSettled(writer, packs);
    news.push(...Array(writer.packs.size - packsBefore).fill('pack'));

    if (document) Object.assign(writer, { view: shown(document), accountWrites: writer.accountWrites + 1 });
    demandSame(writer.view, expectedView(writer.plan, writer.bonus), 'The account holds what the rules give it');
    if (document) judgeShownPrice(document, writer.plan.subscription);
    if (spendable(writer.plan) + writer.bonus === 0) writer.timesEmptied++;
    demandSame(writer.sums, [writer.view.plan, writer.view.bonus], 'The entries add up to the balances');
  } else demand(entries.length === 0, 'Entries are written with their account');
  if (sync) call.synced = { subscription: writer.plan.subscription, blocked: isBlocked(writer) };
  if (mails.length + news.length > 0) judgeQueued({ ...context, plan: planAt(writer.plan, time) }, mails, news);
}
