import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { runChild } from '../../support/child-run.ts';
import { LISTENING } from '../../support/local-server.ts';
import { openConnection } from './connection.ts';
import { describeAudit, openBeside, serve, signIn } from './local.ts';
import { median, times, whole, type Trial } from './trial.ts';

const USERS = 1000;
const CONNECTIONS = 32;
const ROUNDS = 11;
const REQUESTS_PER_ROUND = 4000;

async function requestsPerSecond({ port, path }, users): Promise<number> {
  using open = new DisposableStack();
  const connections = await Promise.all(times(CONNECTIONS, async () => open.use(await openConnection(port))));
  let sent = 0;
  async function keepSending({ post }) {
    while (sent < REQUESTS_PER_ROUND) await post(path, users[sent++ % USERS].idToken, { requestId: randomUUID() });
  }
  const startedMs = performance.now();
  await Promise.all(connections.map(keepSending));
  return (REQUESTS_PER_ROUND * 1000) / (performance.now() - startedMs);
}

export const trial: Trial = {
  title: `Spend throughput over HTTP, ${whole(USERS)} users on ${CONNECTIONS} connections`,
  target: 'at least 40% of a bare handler on the same framework doing one SQLite write',
  async run({ folder, cleanUp }) {
    const server = await serve(folder, cleanUp);
    const bare = runChild(process.execPath, [join(import.meta.dirname, 'bare-server.ts'), join(folder, 'bare.sqlite')]);
    cleanUp.defer(() => bare.stop());
    const barePort = Number((await bare.waitFor(LISTENING))[1]);

    const users = [];
    for (let index = 0; index < USERS; index++) users.push(await signIn(server.origin, `writer${index}@example.com`));

    const sides = {
      spend: { port: server.port, path: '/api/spendCredit' },
      single: { port: barePort, path: '/single' },
      grouped: { port: barePort, path: '/grouped' },
    };
    const rounds = [];
    // The sides take turns, so that each meets the same load. The first turn opens the accounts and is not counted.
    for (let round = 0; round <= ROUNDS; round++) {
      const rates = {};
      for (const [name, side] of Object.entries(sides)) rates[name] = await requestsPerSecond(side, users);
      if (round > 0) rounds.push(rates);
    }

    const audit = await openBeside(folder, cleanUp).server.admin.audit();
    const rate = (name) => `${whole(median(rounds.map((rates) => rates[name])))}/s`;
    const percentOf = (name) => median(rounds.map((rates) => (100 * rates.spend) / rates[name]));
    return {
      met: percentOf('single') >= 40 && audit.mismatches.length === 0,
      result: [
        `${rate('spend')} against ${rate('single')}: ${whole(percentOf('single'))}% (medians of ${ROUNDS} rounds)`,
        `if the bare handler also shares its syncs to disk, as a spend does, ${rate('grouped')}: ${whole(percentOf('grouped'))}%`,
        describeAudit(audit),
      ],
    };
  },
};
