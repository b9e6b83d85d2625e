// Usage: npm run bench:fountain [-- --site DIR]. Without --site, it builds the site first.
import { mkdtemp, rm } from 'node:fs/promises';
import { cpus, loadavg, tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { chromium } from '@playwright/test';
import { preview } from 'vite';
import { parseEmphasis } from '#core/domain/fountain/emphasis.ts';
import { outlineOf } from '#core/domain/fountain/outline.ts';
import { parseFountain } from '#core/domain/fountain/parse.ts';
import { chromiumLaunchOptions } from '../../scripts/chromium.ts';
import { buildSite } from '../../scripts/site/build.ts';
import { awkwardScripts, featureScript } from './feature-script.ts';

const round = (value) => Number(value.toFixed(1));
const percentile = (values, share) => round(values.toSorted((a, b) => a - b)[Math.floor(values.length * share)]);

function meanMs(source, runs) {
  const start = performance.now();
  for (let run = 0; run < runs; run++) {
    outlineOf(parseFountain(source));
    parseEmphasis(source);
  }
  return (performance.now() - start) / runs;
}

/** Ten short runs alternate with one long one, so that both meet the same garbage collection and the same load. */
function growth(source, tenTimes) {
  const rounds = Array.from({ length: 15 }, () => ({ small: meanMs(source, 10), large: meanMs(tenTimes, 1) }));
  const median = (measure) => percentile(rounds.map(measure), 0.5);
  return {
    kB: Math.round(source.length / 1000),
    ms: median(({ small }) => small),
    'ms at 10×': median(({ large }) => large),
    ratio: median(({ small, large }) => large / small),
  };
}

/** Runs in the page: the time from each key to the next paint, and to the change in the preview. */
function watchKeys(bare) {
  const times = { letter: [], preview: [] };
  let pressedAt = 0;
  addEventListener('keydown', ({ timeStamp }) => {
    pressedAt = timeStamp;
    requestAnimationFrame(() => {
      void scheduler.postTask(() => times.letter.push(performance.now() - timeStamp), { priority: 'user-blocking' });
    });
  });
  new MutationObserver(() => times.preview.push(performance.now() - pressedAt)).observe(
    document.querySelector('[aria-label="Formatted script"]'),
    { subtree: true, childList: true, characterData: true },
  );
  if (bare) addEventListener('input', (event) => event.stopPropagation(), true);
  return times;
}

async function typing(browser, address, { pages, bare = false }) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 900 } });
  await page.goto(`${address}editor`);
  await page.locator('html[data-ready]').waitFor();
  await page.getByRole('button', { name: 'Try it in your browser' }).click();
  const buffer = Buffer.from(featureScript(pages));
  await page.locator('input[type=file]').setInputFiles({ name: 'bench.fountain', mimeType: 'text/plain', buffer });
  await page.getByText('Opened “bench.fountain”').waitFor();
  await page
    .getByRole('list', { name: 'Scenes' })
    .getByRole('button')
    .nth(Math.floor(pages * 0.6))
    .click();

  const watched = await page.evaluateHandle(watchKeys, bare);
  await page.keyboard.type('Thunder, a long way off.\n\nOTTO\nThat will be the last boat, and she is not on it.\n\n', {
    delay: 120,
  });
  const times = await watched.jsonValue();
  await page.close();
  return {
    'letter p50': percentile(times.letter, 0.5),
    'letter p95': percentile(times.letter, 0.95),
    ...(!bare && { 'preview p50': percentile(times.preview, 0.5), 'preview p95': percentile(times.preview, 0.95) }),
  };
}

const { values } = parseArgs({ options: { site: { type: 'string' } } });
console.log(`${cpus().length} × ${cpus()[0].model}, Node ${process.version}, load ${round(loadavg()[0])}`);

const [awkward, awkwardTenTimes] = [awkwardScripts(20_000), awkwardScripts(200_000)];
console.log('\nParse, outline and emphasis');
console.table({
  '120 pages': growth(featureScript(), featureScript().repeat(10)),
  ...Object.fromEntries(Object.keys(awkward).map((name) => [name, growth(awkward[name], awkwardTenTimes[name])])),
});

const scratch = await mkdtemp(join(tmpdir(), 'bench-fountain-'));
const outDir = values.site ?? join(scratch, 'site');
if (!values.site) await buildSite({ backend: 'local', outDir });
const server = await preview({ configFile: false, build: { outDir }, preview: { host: '127.0.0.1', port: 0 } });
const browser = await chromium.launch(chromiumLaunchOptions());
try {
  const [address] = server.resolvedUrls.local;
  console.log('\nTyping in the middle of a script, in ms from the key');
  console.table({
    '2 pages': await typing(browser, address, { pages: 2 }),
    '120 pages': await typing(browser, address, { pages: 120 }),
    '120 pages, text box alone': await typing(browser, address, { pages: 120, bare: true }),
  });
} finally {
  await browser.close();
  await server.close();
  await rm(scratch, { recursive: true, force: true });
}
