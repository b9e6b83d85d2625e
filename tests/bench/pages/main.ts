// Usage: npm run bench:pages -- [--runs 7] [--all]
// Each page takes turns with a copy that has no script, so that a busy machine slows both alike.
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { availableParallelism, loadavg, tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { parseArgs } from 'node:util';
import { chromium } from '@playwright/test';
import { htmlFileOf, PUBLIC_PATHS } from '#tests/site/public-paths.ts';
import { BUDGET_BYTES, weighFirebaseBuild } from '#tests/site/weights.ts';
import { startLocalServer } from '#tests/support/local-server.ts';
import { chromiumLaunchOptions } from '../../../scripts/chromium.ts';
import { coldLoad, CONDITIONS } from './cold-load.ts';

const MOST_PAINT_RATIO = 1.15;

const { values } = parseArgs({ options: { runs: { type: 'string', default: '7' }, all: { type: 'boolean' } } });
const runs = Number(values.runs);
if (!Number.isInteger(runs) || runs < 1) {
  console.error('error: --runs takes a whole number above 0.');
  process.exit(2);
}
const paths = values.all ? PUBLIC_PATHS : ['/', '/pricing', '/editor'];

function median(numbers) {
  const sorted = numbers.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

function verdict(met) {
  if (!met) process.exitCode = 1;
  return met ? 'met' : 'MISSED';
}

function reportBytes(site) {
  const heaviest = (kind) => Math.max(...PUBLIC_PATHS.map((path) => site.weighPage(path)[kind]));
  const rows = [
    ['HTML with inline CSS, heaviest page', heaviest('html'), BUDGET_BYTES.html],
    ['JavaScript, heaviest marketing page', heaviest('scripts'), BUDGET_BYTES.scripts],
    ['Fonts on first load', heaviest('fonts'), BUDGET_BYTES.fonts],
    ['JavaScript until sign-in works', site.signIn, BUDGET_BYTES.signIn],
    ['JavaScript of the account area', site.account, BUDGET_BYTES.account],
  ].map(([name, bytes, budget]) => [
    name,
    { 'kB gzip': Math.round(bytes / 100) / 10, budget: budget / 1000, target: verdict(bytes <= budget) },
  ]);
  console.table(Object.fromEntries(rows));
}

function writeScriptlessCopy(siteDir, path) {
  const copy = join(siteDir, 'scriptless', `${htmlFileOf(path)}-copy.html`);
  mkdirSync(dirname(copy), { recursive: true });
  writeFileSync(copy, readFileSync(join(siteDir, htmlFileOf(path)), 'utf8').replaceAll(/<script.*?<\/script>/gs, ''));
  return `/scriptless/${htmlFileOf(path)}-copy`;
}

async function timePage(browser, url, scriptlessUrl) {
  const variants = [
    { url, hasScripts: true, samples: [] },
    { url: scriptlessUrl, hasScripts: false, samples: [] },
  ];
  // Round 0 warms the browser and the server, and is thrown away.
  for (let round = 0; round <= runs; round++) {
    for (const variant of round % 2 ? variants : variants.toReversed()) {
      const sample = await coldLoad(browser, variant.url, variant);
      if (round > 0) variant.samples.push(sample);
    }
  }
  const [paintMs, scriptlessMs] = variants.map(({ samples }) => median(samples.map((s) => s.largestPaintMs)));
  const shift = Math.max(...variants[0].samples.map(({ layoutShift }) => layoutShift));
  return {
    'largest paint ms': Math.round(paintMs),
    'without scripts ms': Math.round(scriptlessMs),
    ratio: Number((paintMs / scriptlessMs).toFixed(2)),
    'worst layout shift': shift,
    'React ready ms': Math.round(median(variants[0].samples.map(({ readyMs }) => readyMs))),
    target: verdict(paintMs <= scriptlessMs * MOST_PAINT_RATIO && shift === 0),
  };
}

const folder = mkdtempSync(join(tmpdir(), 'cold-open-bench-'));
const siteDir = join(folder, 'site');
reportBytes(await weighFirebaseBuild(siteDir));

process.env.SITE_DIR = siteDir;
const server = await startLocalServer(join(folder, 'data'));
try {
  await using browser = await chromium.launch(chromiumLaunchOptions());
  const rows = {};
  for (const path of paths) {
    console.error(`Timing ${path}`);
    rows[path] = await timePage(browser, server.origin + path, server.origin + writeScriptlessCopy(siteDir, path));
  }
  console.log(`Median of ${runs} cold loads: ${CONDITIONS}.`);
  console.log(`Load average ${loadavg()[0].toFixed(1)} on ${availableParallelism()} cores.`);
  console.table(rows);
} finally {
  await server.stop();
  rmSync(folder, { recursive: true });
}
