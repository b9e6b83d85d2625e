import { randomUUID } from 'node:crypto';
import { test as base, expect } from '@playwright/test';
import type { Backend, Desktop } from './backend.ts';

export { expect };

export const test = base.extend<{ email: string; desktop: Desktop }, { backendName: string; backend: Backend }>({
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

  /** Any error that a page leaves uncaught fails the test. */
  context: async ({ context, backend }, use) => {
    const uncaught = [];
    context.on('weberror', (webError) => uncaught.push(webError.error().message));
    await backend.prepare(context);
    await use(context);
    expect(uncaught, 'errors that a page left uncaught').toEqual([]);
  },

  /** An address that no other test uses. */
  email: ({}, use) => use(`writer-${randomUUID().slice(0, 8)}@example.com`),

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
