import { cpSync, globSync, mkdtempDisposableSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { WebDriver } from 'selenium-webdriver';
import { test as base, expect } from '../support/fixtures.ts';
import { startBackend } from '../support/local-backend.ts';
import { startWebKit } from './start-webkit.ts';
import { tabOf } from './tab.ts';

const FIRST_SCRIPTS = ['record-errors.js', '../support/unhurried-clicks.js'];

/** WebKit's driver can neither read the console nor run a script before a page's own, so the pages carry one. */
function copySiteWithFirstScript(copy: string) {
  cpSync(process.env.SITE_DIR ?? 'dist/local', copy, { recursive: true });
  const scripts = FIRST_SCRIPTS.map((name) => readFileSync(join(import.meta.dirname, name), 'utf8'));
  writeFileSync(join(copy, 'assets/first.js'), scripts.join('\n'));
  for (const file of globSync(join(copy, '**/*.html'))) {
    writeFileSync(file, readFileSync(file, 'utf8').replace('<script', '<script src="/assets/first.js"></script>$&'));
  }
}

/** The driver cannot hold a request back either, so this copy of the form asks for no script. */
function addUnstartedSignUp(copy: string) {
  const html = readFileSync(join(copy, 'sign-up.html'), 'utf8');
  writeFileSync(join(copy, 'unstarted-sign-up.html'), html.replace('data-scripts=', 'data-withheld='));
}

export const test = base.extend<{ driver: WebDriver; tab: ReturnType<typeof tabOf> }>({
  backend: [
    async ({}, use) => {
      using site = mkdtempDisposableSync(join(tmpdir(), 'cold-open-site-'));
      copySiteWithFirstScript(site.path);
      addUnstartedSignUp(site.path);
      process.env.SITE_DIR = site.path;
      const backend = await startBackend();
      await use(backend);
      await backend.stop();
    },
    { scope: 'worker', timeout: 180_000 },
  ],

  /** A new browser. With a time limit of its own, it is stopped even when the test has used up all of its time. */
  driver: [
    async ({}, use) => {
      await using cleanUp = new AsyncDisposableStack();
      await use(await startWebKit(cleanUp));
    },
    { timeout: 120_000 },
  ],

  /** Any error that a page leaves uncaught fails the test. */
  tab: async ({ backend, driver }, use) => {
    const tab = tabOf(driver, backend.origin);
    await use(tab);
    await tab.visit('/about');
    expect(await tab.takeUncaughtErrors(), 'errors that a page left uncaught').toBe('');
  },
});
