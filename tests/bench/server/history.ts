import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { API_PATHS } from '#adapters/protocol/callable-protocol.ts';
import { HISTORY_LIMIT } from '#core/client/billing/credit-entries.ts';
import { decide } from '#core/domain/ledger/decide.ts';
import { requireAccount, saveDecision } from '#core/server/accounts/account-store.ts';
import { userSubscriptions } from '#ports/collections.ts';
import { HISTORY_TYPES } from '#ports/records/credit-entry.ts';
import { openConnection } from './connection.ts';
import { describeAudit, openBeside, serve, signIn } from './local.ts';
import { meterStore } from './meters.ts';
import { median, times, whole, type Trial } from './trial.ts';

const SIZES = [10_000, 100_000];
const WARM_UP_SAMPLES = 200;
const SAMPLES = 500;

const callable = (name, data) => [`${API_PATHS.functions}/${name}`, data];

/** The requests behind each. */
const ACTIONS = {
  Spend: () => [callable('spendCredit', { requestId: randomUUID() })],
  Overview: (uid) => [
    callable('getUserSubscriptions', {}),
    [API_PATHS.documents, { operation: 'get', collection: userSubscriptions.path, id: uid }],
  ],
  'Credit History': (uid) => [
    [API_PATHS.documents, { operation: 'latestEntries', uid, types: HISTORY_TYPES, limit: HISTORY_LIMIT }],
  ],
};

/** Entries made by the ledger itself, a hundred to a transaction: one grant and 99 spends. */
async function addEntries(store, uid: string, count: number) {
  for (let added = 0; added < count; added += 100) {
    const grant = { type: 'grant', grantId: randomUUID(), credits: 120, reason: 'Benchmark', grantedBy: 'bench' };
    const spends = times(99, () => ({ type: 'spend', requestId: randomUUID(), task: 'dialogue' }));
    await store.transact(async (transaction) => {
      let account = await requireAccount(transaction, uid);
      for (const command of [grant, ...spends]) {
        const decision = decide(account, command, new Date());
        saveDecision(transaction, account, decision);
        account = decision.account;
      }
    });
  }
}

/** A database and a server for each size, so that the small one does not pay for the large one's index. */
async function prepare(dataDir: string, entries: number, cleanUp: AsyncDisposableStack) {
  const { origin, port } = await serve(dataDir, cleanUp);
  const { uid, idToken, call } = await signIn(origin, 'prolific@example.com');
  await call('getUserSubscriptions', {});
  const { store, server, documents } = openBeside(dataDir, cleanUp);
  await addEntries(store, uid, entries);
  const measure = meterStore(store);

  const runHere = ([path, data]) =>
    path === API_PATHS.documents
      ? documents.request(idToken, data)
      : server.dispatch(path.split('/').at(-1), { idToken, gatewaySecret: null, origin: null }, data);

  return {
    port,
    audit: server.admin.audit,
    reads: async (action) => (await measure(() => Promise.all(action(uid).map(runHere)))).reads,
    async elapsedMs(action, { post }) {
      const startedMs = performance.now();
      for (const [path, data] of action(uid)) await post(path, idToken, data);
      return performance.now() - startedMs;
    },
  };
}

async function compare(name: string, sides) {
  using open = new DisposableStack();
  const connections = await Promise.all(sides.map(async ({ port }) => open.use(await openConnection(port))));
  const samples = [[], []];
  for (let sample = 0; sample < WARM_UP_SAMPLES + SAMPLES; sample++) {
    for (const side of sample % 2 === 0 ? [0, 1] : [1, 0]) {
      samples[side].push(await sides[side].elapsedMs(ACTIONS[name], connections[side]));
    }
  }
  const [smallMs, largeMs] = samples.map((each) => median(each.slice(WARM_UP_SAMPLES)));
  const [smallReads, largeReads] = await Promise.all(sides.map(({ reads }) => reads(ACTIONS[name])));
  const time = `${smallMs.toFixed(2)} ms and ${largeMs.toFixed(2)} ms, ${(largeMs / smallMs).toFixed(2)}×`;
  return {
    met: largeMs <= 1.2 * smallMs && smallReads === largeReads,
    line: `${name}: ${time}; ${smallReads} and ${largeReads} reads`,
  };
}

export const trial: Trial = {
  title: `Spend, Overview and Credit History at ${SIZES.map(whole).join(' and at ')} entries, local backend`,
  target: 'within 1.2× in time, with the same number of document reads',
  async run({ folder, cleanUp }) {
    const sides = [];
    for (const size of SIZES) sides.push(await prepare(join(folder, String(size)), size, cleanUp));
    const rows = [];
    for (const name of Object.keys(ACTIONS)) rows.push(await compare(name, sides));
    const audit = await sides[1].audit();
    return {
      met: rows.every(({ met }) => met) && audit.mismatches.length === 0,
      result: [...rows.map(({ line }) => line), `medians of ${SAMPLES}, in turns, over HTTP`, describeAudit(audit)],
    };
  },
};
