import { chromium } from '@playwright/test';
import { chromiumLaunchOptions } from '../../../scripts/chromium.ts';
import { throughPopup } from '../../browser/steps/auth.ts';
import { completeSandboxPopup } from '../../browser/support/local-backend.ts';
import { buyPro, serveInProcess, signIn } from './local.ts';
import { recordPaymentCalls } from './meters.ts';
import { tally, type Trial } from './trial.ts';

const PAGES = { Overview: '/profile', 'Current Plan': '/profile/subscriptions', Usage: '/profile/usage' };

/** Long enough for a page to make any call that its first answers lead to. */
const SETTLE_MS = 2000;

export const trial: Trial = {
  title: 'A Pro subscriber opens Overview, Current Plan and Usage in Chromium',
  target: 'no call to the payment provider',
  async run({ folder, cleanUp }) {
    const { origin, payments } = await serveInProcess(folder, cleanUp);
    const user = await signIn(origin, 'subscriber@example.com');
    await buyPro(user);

    const browser = cleanUp.use(await chromium.launch(chromiumLaunchOptions()));
    const page = await browser.newPage({ baseURL: origin });
    await page.goto('/sign-in?redirect=/pricing');
    await throughPopup(page, { completePopup: completeSandboxPopup }, 'Sign in with Google', user.email);
    await page.waitForURL('/pricing');

    const calls = recordPaymentCalls(payments);
    async function callsOnOpening(path: string, awaited: string) {
      await Promise.all([page.waitForResponse(`**/api/${awaited}`), page.goto(path)]);
      await page.waitForTimeout(SETTLE_MS);
      return calls.splice(0);
    }

    const opened = [];
    for (const [name, path] of Object.entries(PAGES)) {
      opened.push({ name, made: await callsOnOpening(path, 'getUserSubscriptions') });
    }
    const control = await callsOnOpening('/profile/billing', 'getUserInvoices');
    return {
      met: opened.every(({ made }) => made.length === 0) && control.length > 0,
      result: [
        opened.map(({ name, made }) => `${name}: ${tally(made)}`).join('; '),
        `Billing, to show that calls are heard: ${tally(control)}`,
      ],
    };
  },
};
