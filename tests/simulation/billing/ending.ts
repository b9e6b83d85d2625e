import { demandInStep, judgeMoney } from '../auditor/money.ts';
import { DAY } from '../auditor/terms.ts';
import { demand, demandSame } from '../violation.ts';
import { deliver, stopFaults, sweepInPeace } from './background-commands.ts';

async function resync(stage, writer) {
  let done = false;
  const work = (server) => server.admin.resyncUser(writer.email);
  stage.start({ command: 'resync' }, work, () => (done = true));
  await stage.network.drain();
  demand(done, 'A sync succeeds once the faults stop');
}

/** All that a sync could change for a writer, but for its own bookkeeping. */
const footprint = ({ auditor }, writer) => ({
  accountWrites: writer.accountWrites,
  mails: auditor.mails.size,
  consents: auditor.consents.size,
  provider: auditor.customersOf(writer).map(({ revision }) => revision),
});

async function demandConverged(stage, writer) {
  demandInStep(writer, stage.auditor.customersOf(writer), stage.now());
  const before = footprint(stage, writer);
  await resync(stage, writer);
  demandSame(footprint(stage, writer), before, 'A second sync changes nothing');
}

function demandConsents({ auditor }, writer) {
  const consents = [...auditor.consents.values()].filter(({ uid }) => uid === writer.uid);
  for (const { id, charges } of auditor.customersOf(writer).flatMap(({ subscriptions }) => subscriptions)) {
    const agreed = consents.filter(({ subscriptionId }) => subscriptionId === id);
    const kept = charges.filter((charge) => charge.kept);
    demand(kept.length === 0 || agreed.length > 0, 'Every subscription that was paid for has its consent', id);
    const switched = kept.some(({ isUpgrade }) => isUpgrade);
    demand(!switched || agreed.some(({ pricingId }) => pricingId === 'pro-annual'), 'Every switch has its consent', id);
  }
}

function demandForgotten({ world, auditor }, deleted) {
  const documents = Object.entries(world.store.dump()).filter(([path]) => !path.startsWith('consents/'));
  for (const writer of deleted) {
    const left = documents.filter(([path, { uid }]) => path.includes(writer.uid) || uid === writer.uid);
    demand(left.length === 0, 'Only consents and the trial’s hash outlive an account', left);
    const live = auditor.customersOf(writer).filter(({ deleted, checkouts }) => !deleted && checkouts.length > 0);
    demand(live.length === 0, 'Deleting an account ends its billing', live);
  }
}

/** The faults stop. Then one sync has to be enough, or else a day with the sweep and no webhook at all. */
export async function converge(stage, ending, count) {
  const { network, auditor, world } = stage;
  await stopFaults(stage);
  const writers = [...auditor.writers.values()];
  const deleted = writers.filter(({ deletion }) => deletion);
  const present = writers.filter(({ deletion, plan }) => !deletion && plan);
  const customers = present.filter(({ customerIds }) => customerIds.size > 0);

  count('outcome', ending === 0 ? 'converged by one sync' : 'converged by the sweep alone');
  if (ending === 0) {
    for (const writer of customers) {
      await resync(stage, writer);
      await demandConverged(stage, writer);
    }
  }
  await network.moveClock(stage.now() + DAY);
  await sweepInPeace(stage);
  for (const writer of customers) {
    if (ending === 0) demandInStep(writer, auditor.customersOf(writer), stage.now());
    else await demandConverged(stage, writer);
  }
  const { mismatches } = await world.server.admin.audit();
  demandSame(mismatches, [], 'The operator’s audit is clean');

  if (deleted.length > 0) {
    const isTheirs = (writer) => (event) => writer.customerIds.has(event.customerId);
    for (const event of deleted.flatMap((writer) => stage.webhooks().findLast(isTheirs(writer)) ?? []))
      deliver(stage, event);
    await network.moveClock(stage.now() + DAY);
    await sweepInPeace(stage);
    demandForgotten(stage, deleted);
  }

  const unsent = [...auditor.mails.values()].filter(({ writer, sentBy }) => !writer.deletion && !sentBy);
  demand(unsent.length === 0, 'Every mail is sent in the end', unsent[0]?.subject);
  for (const writer of writers) {
    judgeMoney(writer, auditor.customersOf(writer), (outcome) => count('outcome', outcome));
    demandConsents(stage, writer);
  }
}
