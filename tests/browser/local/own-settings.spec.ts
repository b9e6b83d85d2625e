import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { buyPro } from '../steps/billing.ts';
import { TERMS } from '../steps/terms.ts';
import { expect, test as base } from '../support/fixtures.ts';
import { startBackend } from '../support/local-backend.ts';

/** A server of its own, with a postal address, an empty waitlist and tax in its prices. */
const test = base.extend({
  backend: [
    async ({}, use) => {
      process.env.SETTINGS_FILE = fileURLToPath(new URL('own-settings.json', import.meta.url));
      const backend = await startBackend();
      await use(backend);
      await backend.stop();
    },
    { scope: 'worker' },
  ],
});

test('an operator writes, tests and sends the launch mail, and a reader unsubscribes', async ({
  page,
  seed,
  backend,
  email,
}) => {
  const button = (name) => page.getByRole('button', { name, exact: true });
  async function confirm(opener, confirmation) {
    await button(opener).click();
    await page.getByLabel('Reason').fill('Launch day');
    await button(confirmation).click();
    await button('Close').click();
  }

  for (const address of ['ada@example.com', 'ADA@example.com', 'bo@example.com']) {
    await page.goto('/coming-soon');
    await page.getByRole('textbox').fill(address);
    await button('Join Waitlist').click();
    await expect(page.getByText('unless it has unsubscribed from this list before')).toBeVisible();
  }
  await seed.operatorOn('/admin/launch');

  await test.step('the draft outlasts a reload while it cannot be saved', async () => {
    await page.route('**/saveLaunchDraft', (route) => route.abort());
    await page.getByLabel('Subject').fill('We are <b>open</b>');
    await page.getByLabel('Text', { exact: true }).fill('Come in.\n\nBring a script.');
    await expect(page.getByText('The draft is kept in this browser')).toBeVisible();
    await page.reload();
    await page.unrouteAll();
    await expect(page.getByText('Saved', { exact: true })).toBeVisible();
    await expect(page.getByRole('textbox', { name: 'Text' })).toHaveValue('Come in.\n\nBring a script.');
  });

  const [download] = await Promise.all([page.waitForEvent('download'), confirm('Download CSV', 'Export')]);
  expect(readFileSync(await download.path(), 'utf8').match(/\w+@example\.com/g)).toEqual([
    'ada@example.com',
    'bo@example.com',
  ]);

  await confirm('Send me a test', 'Send the test');
  expect((await backend.latestMail(email, /^\[Test\] We are <b>open/)).text).toContain('12 Gower Street');

  await confirm('Send to the waitlist', 'Send to 2 addresses');
  await backend.advanceBillingClock(1);
  await expect(page.getByRole('region', { name: 'Progress' })).toContainText(/Finished\s*Sent\s*2 of 2/);
  await expect(page.getByRole('cell', { name: 'Sent' })).toHaveCount(2);

  const { text } = await backend.latestMail('ada@example.com', /^We are/);
  await page.goto(/http\S+/.exec(text)[0]);
  await button('Unsubscribe').click();
  await expect(page.getByRole('heading')).toHaveText('You are unsubscribed');
  await page.goto('/admin/launch');
  await expect(page.getByRole('cell', { name: '@' })).toContainText(['bo@example.com']);
  await expect(page.getByText('ada@example.com')).toHaveCount(0);
});

test('with tax included, a buyer pays the list price, and the plan and the mail say so', async ({
  page,
  seed,
  backend,
  email,
}) => {
  await seed.account();
  await buyPro(page);
  await expect(page.getByText('per month including tax')).toBeVisible();
  await expect(page.getByRole('main')).not.toContainText('plus tax');
  const { text } = await backend.latestMail(email, /Pro/);
  expect(text).toContain(`Paid: ${TERMS.monthly}`);
  expect(text).toContain(`${TERMS.monthly} including tax every month`);
});
