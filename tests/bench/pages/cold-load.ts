import { setTimeout as sleep } from 'node:timers/promises';

const NETWORK = { offline: false, latency: 150, downloadThroughput: 1.6e6 / 8, uploadThroughput: 750e3 / 8 };
const CPU_SLOWDOWN = 4;
const PHONE = { viewport: { width: 412, height: 823 }, deviceScaleFactor: 1.75, isMobile: true, hasTouch: true };
const QUIET_MS = 1000;

export const CONDITIONS = `1.6 Mbps, ${NETWORK.latency} ms round trip, CPU slowed ${CPU_SLOWDOWN}×, a 412 px phone`;

/** Runs in the page before its own scripts. */
function recordEntries() {
  window.recorded = [];
  const record = (list) => window.recorded.push(...list.getEntries().map((entry) => entry.toJSON()));
  for (const type of ['largest-contentful-paint', 'layout-shift', 'mark']) {
    new PerformanceObserver(record).observe({ type, buffered: true });
  }
}

/** Loads a page with an empty cache, as a throttled phone does. */
export async function coldLoad(browser, url, { hasScripts }) {
  const context = await browser.newContext(PHONE);
  try {
    await context.addInitScript(recordEntries);
    const page = await context.newPage();
    const devtools = await context.newCDPSession(page);
    await devtools.send('Network.enable');
    await devtools.send('Network.emulateNetworkConditions', NETWORK);
    await devtools.send('Emulation.setCPUThrottlingRate', { rate: CPU_SLOWDOWN });

    const response = await page.goto(url);
    if (!response.ok()) throw new Error(`${url} answered ${response.status()}.`);
    const last = hasScripts ? 'mark' : 'largest-contentful-paint';
    await page.waitForFunction((type) => window.recorded.some(({ entryType }) => entryType === type), last, {
      polling: 500,
      timeout: 120_000,
    });
    await page.evaluate(() => document.fonts.ready);
    await sleep(QUIET_MS);

    const entries = await page.evaluate(() => window.recorded);
    const ofType = (type) => entries.filter(({ entryType }) => entryType === type);
    return {
      largestPaintMs: ofType('largest-contentful-paint').at(-1).startTime,
      readyMs: ofType('mark').find(({ name }) => name === 'app-ready')?.startTime,
      layoutShift: ofType('layout-shift').reduce((total, { value }) => total + value, 0),
    };
  } finally {
    await context.close();
  }
}
