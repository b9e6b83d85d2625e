import { button, field, fillSignUp, PASSWORD } from './steps/auth.ts';
import { hold } from './steps/billing.ts';
import { expect, ON_BOTH, test } from './support/fixtures.ts';

const NEW_PASSWORD = 'smash cut to black';

/** Presses a button whose request reaches the server, and whose answer never comes back. */
async function pressAndLoseAnswer(page, name, url) {
  const held = Promise.withResolvers();
  await page.route(url, held.resolve, { times: 1 });
  await button(page, name).click();
  const route = await held.promise;
  expect((await route.fetch()).ok()).toBe(true);
  await route.abort();
}

test(
  'a writer is told what happened, although the answers are lost',
  ON_BOTH,
  async ({ page, backend, backendName, email }) => {
    await page.goto('/sign-up?redirect=/profile/settings');
    await fillSignUp(page, email);
    await pressAndLoseAnswer(page, 'Continue', /createAccount|accounts:signUp/);
    await expect(field(page, 'Name')).toHaveValue('Mara Voss');
    expect((await backend.latestMail(email, /verify/i)).link).toContain('verifyEmail');

    await field(page, 'Current password').fill(PASSWORD);
    await field(page, 'New password').fill(NEW_PASSWORD);
    await field(page, 'Confirm Password').fill(NEW_PASSWORD);
    await pressAndLoseAnswer(page, 'Change password', /changePassword|accounts:update/);
    await expect(page.getByText('Your password is changed.')).toBeVisible();

    await button(page, 'Delete account').click();
    await page.getByRole('dialog').getByLabel('Your password', { exact: true }).fill(NEW_PASSWORD);
    // A listener that found the session ended first would leave the page no token to ask with.
    await hold(page, /auth\/refresh/);
    await pressAndLoseAnswer(page, 'Delete my account', /deleteUserAccount/);
    // Only with the emulator does Firebase's SDK refuse a deleted user's token before our server can say why.
    const said = backendName === 'local' ? 'Your account has been deleted.' : 'We cannot tell whether your account was';
    await expect(page).toHaveURL(/\/sign-in/);
    await expect(page.getByText(said)).toBeVisible();
  },
);

/** As `pressAndLoseAnswer` in a dialog, and no other request gets through until `reconnect`. */
async function pressAndGoOffline(page, name, url) {
  const held = Promise.withResolvers();
  await page.route('**/*', (route) => route.abort());
  await page.route(url, held.resolve, { times: 1 });
  await page.route(/reauthenticate|signIn/, (route) => route.continue(), { times: 1 });
  await page.getByRole('dialog').getByRole('button', { name }).click();
  const route = await held.promise;
  expect((await route.fetch()).ok()).toBe(true);
  await route.abort();
}

async function reconnect(page) {
  await page.unrouteAll();
  await page.evaluate(() => dispatchEvent(new Event('online')));
}

test('what a page could not tell is settled, or stays said, when the connection returns', async ({ page, seed }) => {
  await seed.subscriber();
  const dialog = page.getByRole('dialog');
  await button(page, 'Switch to annual').click();
  await dialog.getByRole('checkbox').check();
  await pressAndGoOffline(page, /^Pay/, /switchPlan/);
  await expect(dialog).toContainText('We cannot tell whether your plan was switched');
  await expect(dialog.getByRole('button')).toHaveText(['Close', 'Try again']);
  await reconnect(page);
  await expect(dialog).toContainText('You are on Pro Annual.');
  await expect(dialog.getByRole('button')).toHaveText(['Close']);

  await page.goto('/profile/settings');
  await button(page, 'Delete account').click();
  await dialog.getByLabel('Your password', { exact: true }).fill(PASSWORD);
  await pressAndGoOffline(page, 'Delete my account', /deleteUserAccount/);
  await expect(dialog).toContainText('We cannot tell whether your account was deleted');
  await reconnect(page);
  await expect(page).toHaveURL(/\/sign-in/);
  // The server can say so only if a call reaches it before a listener has found the session ended.
  await expect(page.getByText(/We cannot tell whether your account was deleted|has been deleted/)).toBeVisible();
});
