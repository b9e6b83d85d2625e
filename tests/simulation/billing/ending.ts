import { confirmsDeletion, isOneTooMany } from '../auditor/mail.ts';
import { demandFollowed } from '../auditor/addresses.ts';
import { demandInStep, judgeMoney } from '../auditor/money.ts';
import { judgeCodeUses, judgePrices } from '../auditor/prices.ts';
import { hasPaid, subscriptionsOf } from '../auditor/provider.ts';
import { DAY, HOUR } from '../auditor/terms.ts';
import { judgeWithdrawals } from '../auditor/withdrawals.ts';
import { demand, demandSame } from '../violation.ts';
import { deliver, stopFaults, sweepInPeace } from './background-commands.ts';
import { recover, resync } from './operator-commands.ts';

const SYNCED = 'A sync matches the provider';
const HEALED = 'A lost webhook heals within a day';

/** All that a sync could change for a writer, but for its own bookkeeping. */
const footprint = ({ auditor }, writer) => ({
  accountWrites: writer.accountWrites,
  mails: auditor.mails.size,
  consents: auditor.consents.length,
  report: writer.report,
  provider: auditor.customersOf(writer).map(({ revision }) => revision),
});

const blocksOf = ({ lostDisputeIds, liftedDisputeIds }) => lostDisputeIds.difference(liftedDisputeIds);

async function demandConverged(stage, writer, rule) {
  demandInStep(writer, stage.auditor.customersOf(writer), stage.now(), rule);
  const [before, blocks, { linkedIds }] = [footprint(stage, writer), blocksOf(writer), writer];
  await resync(stage, writer);
  // A resync also finds a customer that was made but never linked, which matters only if it has paid.
  const found = stage.auditor
    .customersOf(writer)
    .filter(({ id }) => writer.linkedIds.includes(id) && !linkedIds.includes(id));
  if (found.length > 0 && !found.some(hasPaid)) return demandConverged(stage, writer, rule);
  // No webhook tells of a dispute, or of a lifted block, on another account of the inbox. Every sale syncs first.
  const charges = stage.auditor.customersOf(writer).flatMap((customer) => customer.charges);
  const changed = blocksOf(writer).symmetricDifference(blocks);
  const wasLifted = ({ id, status }) => blocks.has(id) && status === 'lost';
  const own = charges.flatMap(({ disputes }) => disputes).filter(({ id }) => changed.has(id));
  const isFromTheInbox = changed.size > 0 && own.every(wasLifted);
  if (isFromTheInbox) return demandConverged(stage, writer, rule);
  demandSame(footprint(stage, writer), before, rule === HEALED ? rule : 'A second sync changes nothing');
}

function demandConsents({ auditor }, writer) {
  for (const { id, sessionId, invoices, periods } of subscriptionsOf(auditor.customersOf(writer))) {
    const agreed = auditor.consents.filter(({ subscriptionId }) => subscriptionId === id);
    const kept = periods.filter(({ charge }) => charge?.kept);
    const needsOne = sessionId && kept.length > 0;
    demand(!needsOne || agreed.length > 0, 'Every subscription that was paid for has its consent', id);
    for (const { cycle } of kept.filter((period) => period.cycle !== invoices[0].cycle)) {
      demand(
        agreed.some(({ pricingId }) => pricingId === `pro-${cycle}`),
        'Every switch has its consent',
        id,
      );
    }
  }
}

function demandForgotten({ world, auditor, restored }, deleted) {
  const documents = Object.entries(world.store.dump()).filter(([path]) => !/^(consents|statements)\//.test(path));
  for (const writer of deleted) {
    const checkouts = auditor.customersOf(writer).flatMap((customer) => customer.checkouts);
    const awaitsPayment = checkouts.some(({ payment }) => payment === 'pending');
    const left = documents
      .filter(([path, { uid }]) => path.includes(writer.uid) || uid === writer.uid)
      .filter(([path]) => !(awaitsPayment && path.startsWith('bookkeeping/')));
    demand(left.length === 0, 'Only consents, statements and hashes of the address outlive an account', left);
    const told = [...auditor.mails.values()].some(
      (mail) => mail.writer === writer && confirmsDeletion(mail) && mail.sentBy,
    );
    // A restore can bring back a deletion under way, but not the sign-in that held its address.
    demand(told || restored, 'A mail confirms every deletion');
    const live = auditor.customersOf(writer).filter(({ deleted, checkouts }) => !deleted && checkouts.length > 0);
    demand(live.length === 0, 'Deleting an account ends its billing', live);
  }
}

async function demandFiguresAgree({ server, admin }) {
  const { recurringCents, subscribers } = (await admin('getBusinessFigures', { days: 30 })).days.at(-1);
  const stats = await server.admin.stats();
  const expected = [stats.monthlyRecurringCents, stats.subscribers.total];
  demandSame([recurringCents, subscribers], expected, 'The figures add up to today’s subscribers');
}

/** A resync may just have found a customer, which the sweep has yet to give the new address. */
async function demandAddressesFollowed(stage, moved) {
  await stage.network.moveClock(stage.now() + HOUR);
  await sweepInPeace(stage);
  for (const writer of moved) {
    const customers = writer.deletion ? [] : writer.linkedIds.map(stage.world.sandbox.customer);
    const emails = customers.filter(({ deleted }) => !deleted).map(({ email }) => email);
    demandFollowed(writer, [...stage.auditor.mails.values()], emails);
  }
}

/** An unverified inbox takes only so many mails a day, so it may need more days, each of which has to send some. */
async function demandMailSent(stage, yesterdays = []) {
  const unsent = [...stage.auditor.mails.values()]
    .filter(({ writer, sentBy }) => !writer.deletion && !sentBy)
    .filter((mail) => !isOneTooMany(stage.auditor, mail));
  if (unsent.length === 0) return;
  const isMoving = yesterdays.length === 0 || yesterdays.some(({ sentBy }) => sentBy);
  demand(
    isMoving && unsent.every(({ writer }) => !writer.verified),
    'Every mail is sent in the end',
    unsent[0].subject,
  );
  await stage.network.moveClock(stage.now() + DAY);
  await sweepInPeace(stage);
  await demandMailSent(stage, unsent);
}

/** The faults stop. Then one sync has to be enough, or else a day with the sweep and no webhook at all. */
export async function converge(stage, ending, count) {
  const { network, auditor, world } = stage;
  await stopFaults(stage);
  if (stage.restored) await recover(stage);
  const writers = [...auditor.writers.values()];
  const deleted = writers.filter(({ deletion }) => deletion);
  const present = writers.filter(({ deletion, plan }) => !deletion && plan);
  const customers = present.filter(({ customerIds }) => customerIds.size > 0);

  count('outcome', ending === 0 ? 'converged by one sync' : 'converged by the sweep alone');
  if (ending === 0) {
    for (const writer of customers) {
      await resync(stage, writer);
      await demandConverged(stage, writer, SYNCED);
    }
  }
  await network.moveClock(stage.now() + DAY);
  await sweepInPeace(stage);
  await demandFiguresAgree(world);
  for (const writer of customers) {
    if (ending === 0) demandInStep(writer, auditor.customersOf(writer), stage.now(), HEALED);
    else await demandConverged(stage, writer, HEALED);
  }
  const { mismatches, notices } = await world.server.admin.audit();
  // A restore can lose the inbox's record of a code, and the audit is right to report a second use.
  const lostUse = writers.some(({ sales }) => [...sales.values()].some(({ code, isLost }) => code && isLost));
  const isExpected = (problem) => lostUse && problem.includes('has used the code');
  const pastTheBound = notices.filter(({ problem }) => problem.includes('inbox') && !isExpected(problem));
  demandSame([...mismatches, ...pastTheBound], [], 'The operator’s audit is clean');

  if (deleted.length > 0) {
    const isTheirs = (writer) => (event) => writer.customerIds.has(event.customerId);
    for (const event of deleted.flatMap((writer) => stage.webhooks().findLast(isTheirs(writer)) ?? []))
      deliver(stage, event);
    await network.moveClock(stage.now() + DAY);
    await sweepInPeace(stage);
    demandForgotten(stage, deleted);
  }

  const moved = writers.filter(({ former }) => former.length > 0);
  if (moved.length > 0) await demandAddressesFollowed(stage, moved);

  await demandMailSent(stage);
  for (const writer of writers) {
    judgeMoney(writer, auditor.customersOf(writer), (outcome) => count('outcome', outcome));
    demandConsents(stage, writer);
    judgePrices(writer, auditor.customersOf(writer), auditor.consents);
    judgeWithdrawals(writer, auditor.customersOf(writer));
  }
  judgeCodeUses(writers, auditor.customersOf);
}
