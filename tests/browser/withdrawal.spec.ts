import { button } from './steps/auth.ts';
import { TERMS } from './steps/terms.ts';
import { expectAccessible, expectNoSidewaysScroll } from './support/accessibility.ts';
import { expect, ON_BOTH, test } from './support/fixtures.ts';

async function fillStatementSignedOut(page, email) {
  await button(page, 'Logout').click();
  await expect(page).toHaveURL('/');
  await page.getByRole('contentinfo').getByRole('link', { name: 'Cancel or withdraw' }).click();
  await button(page, 'Withdraw from contract here').click();
  await page.getByLabel('Name').fill('Mara Quinn');
  await page.getByLabel('Email address').fill(email);
}

test('a writer withdraws from Pro with one confirmation', ON_BOTH, async ({ page, backend, email, seed }) => {
  await seed.subscriber();
  await page.getByRole('main').getByRole('link', { name: 'Cancel or withdraw' }).click();
  const withdrawal = page.getByRole('region', { name: 'Withdraw from Pro' });
  await expect(withdrawal).toContainText(`0 of its ${TERMS.pro} credits`);
  await expectAccessible(page);
  await expectNoSidewaysScroll(page);

  await button(page, 'Withdraw from contract here').click();
  await button(page, 'Confirm withdrawal').click();

  await expect(withdrawal).toContainText(`Pro has ended. We have ordered your refund of ${TERMS.monthly}`);
  await expect(button(page, 'Cancel contract here')).toBeHidden();
  await backend.latestMail(email, /^We have received your withdrawal/);
});

test('signed out, a statement is completed by its mailed link', async ({ page, backend, email, seed }) => {
  await seed.subscriber();
  await fillStatementSignedOut(page, email);
  await expectAccessible(page);
  await button(page, 'Confirm withdrawal').click();
  await expect(page.getByText('that is the time that counts')).toBeVisible();

  await page.goto((await backend.latestMail(email, /^Complete your withdrawal/)).link);
  await button(page, 'Confirm withdrawal').click();
  await expect(page.getByText('Pro has ended.')).toBeVisible();
});

test('a link that comes too late to withdraw says that Pro renews, and offers to cancel', async ({
  page,
  backend,
  email,
  seed,
}) => {
  await seed.subscriber();
  await backend.advanceBillingClock(16);
  await fillStatementSignedOut(page, email);
  await button(page, 'Confirm withdrawal').click();

  await page.goto((await backend.latestMail(email, /^Complete your withdrawal/)).link);
  await expect(page.getByText('your subscription still renews')).toBeVisible();
  await button(page, 'Confirm cancellation').click();
  await backend.latestMail(email, /^We have received your cancellation/);
});
