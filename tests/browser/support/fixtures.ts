import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { test as base, expect } from '@playwright/test';
import { appCode } from '../../support/operator.ts';
import { enterCode, showKey } from '../steps/console.ts';
import type { Backend, Desktop, Seeding } from './backend.ts';

export { expect };

/** The tag of a test that runs on the emulators too, because Firebase or Stripe could make it end otherwise. */
export const ON_BOTH = { tag: '@firebase' };

interface Seed extends Seeding {
  /** A verified account on Free, with its credits. */
  writer(): Promise<void>;
  /** Such an account, or an unverified one, ending on this page of the profile. */
  writerOn(path: string, options?: { verified: boolean }): Promise<void>;
  /** An account with Pro, ending on Current Plan. */
  subscriber(pricingId?: string): Promise<void>;
  /** A verified account with the operator's role, ending on this page of the console. Gives its app's secret. */
  operatorOn(path: string): Promise<string>;
}

export const test = base.extend<
  { email: string; desktop: Desktop; seed: Seed; timesItsClicks: boolean },
  { backendName: string; backend: Backend }
>({
  backendName: ['local', { scope: 'worker', option: true }],

  backend: [
    async ({ backendName }, use) => {
      const { startBackend } = await import(`./${backendName}-backend.ts`);
      const backend = await startBackend();
      await use(backend);
      await backend.stop();
    },
    { scope: 'worker', timeout: 180_000 },
  ],

  baseURL: ({ backend }, use) => use(backend.origin),

  /** For a test of the pause between two clicks. */
  timesItsClicks: [false, { option: true }],

  /** Any error that a page leaves uncaught fails the test. */
  context: async ({ context, backend, timesItsClicks }, use) => {
    if (!timesItsClicks) await context.addInitScript({ path: join(import.meta.dirname, 'unhurried-clicks.js') });
    const uncaught = [];
    context.on('weberror', (webError) => uncaught.push(webError.error().message));
    await backend.prepare(context);
    await use(context);
    expect(uncaught, 'errors that a page left uncaught').toEqual([]);
  },

  /** The headless shell leaves a download's blank tab open, and Playwright would wait 5 s for a picture of it. */
  page: async ({ page, context }, use) => {
    const closeBlankTabs = () => context.pages().forEach((tab) => tab.url() === '' && void tab.close());
    page.on('download', () => {
      closeBlankTabs();
      context.once('page', closeBlankTabs);
    });
    await use(page);
  },

  /** An address that no other test uses. */
  email: ({}, use) => use(`writer-${randomUUID().slice(0, 8)}@example.com`),

  seed: ({ backend, page, email }, use) => {
    const seeding = backend.seeding(page, email);
    return use({
      ...seeding,
      writer: () => seeding.account().then(() => seeding.freeCredits()),
      async writerOn(path, { verified } = { verified: true }) {
        await seeding.account();
        if (verified) await seeding.freeCredits();
        await page.goto(path);
        await expect(page.getByRole('button', { name: 'Logout' })).toBeVisible();
      },
      async operatorOn(path) {
        await seeding.account();
        await seeding.verification();
        const setupCode = await backend.setOperator(email, 'add');
        await page.goto(path);
        const secret = await showKey(page, setupCode);
        await enterCode(page, appCode(secret));
        await expect(page.getByRole('navigation', { name: 'Console' })).toBeVisible();
        return secret;
      },
      async subscriber(pricingId) {
        await seeding.account();
        await seeding.pro(pricingId);
        await page.goto('/profile/subscriptions');
        await expect(page.getByText('renews automatically on')).toBeVisible();
      },
    });
  },

  /** One computer with the desktop client. What still runs at the end of the test is stopped. */
  desktop: async ({ backend }, use) => {
    const desktop = backend.newDesktop();
    const runs = [];
    await use({
      run(...args) {
        runs.push(desktop.run(...args));
        return runs.at(-1);
      },
    });
    await Promise.all(runs.map((run) => run.stop()));
  },
});
