import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseSettings } from '#ports/settings.ts';
import { buildFunctions, bundleForCloud } from '../firebase/build-functions.ts';
import { loopbackEnvironment } from '../firebase/loopback-environment.ts';

const RUNS = 15;

const SDK_ONLY = ['firebase-functions/https', 'firebase-admin/app', 'firebase-admin/auth', 'firebase-admin/firestore']
  .map((name) => `import '${name}';`)
  .join('\n');

// A spend with no token wires the whole server, and is refused before anything is sent.
const TIMED = `
  const started = performance.now();
  const { spendCredit } = require('./index.cjs');
  Promise.resolve(spendCredit?.run({ data: null, rawRequest: { get() {} } }))
    .catch((error) => { if (error.code !== 'unauthenticated') throw error; })
    .then(() => console.log(performance.now() - started));`;

const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1] ?? NaN;

/** How long a new process takes until it can serve a spend, beside one that only imports the SDKs. They take turns. */
export async function measureFunctionsLoad(): Promise<{ oursMs: number; sdkOnlyMs: number }> {
  // Inside the project, so that both bundles find its packages.
  mkdirSync('.cache', { recursive: true });
  const folder = mkdtempSync(resolve('.cache/functions-load-'));
  const time = (bundle: string) =>
    Number(
      execFileSync(process.execPath, ['-e', TIMED], { cwd: join(folder, bundle), env: loopbackEnvironment(folder) }),
    );
  try {
    writeFileSync(join(folder, 'sdk-only.js'), SDK_ONLY);
    await bundleForCloud(join(folder, 'sdk-only.js'), join(folder, 'sdk-only'));
    await buildFunctions('production', join(folder, 'ours'), parseSettings({}));
    const runs = Array.from({ length: RUNS }, () => ({ ours: time('ours'), sdkOnly: time('sdk-only') }));
    return { oursMs: median(runs.map((run) => run.ours)), sdkOnlyMs: median(runs.map((run) => run.sdkOnly)) };
  } finally {
    rmSync(folder, { recursive: true });
  }
}
