import { button } from '../steps/auth.ts';
import { openProfilePage, rows } from '../steps/billing.ts';
import { expect, test } from '../support/fixtures.ts';
import { pattern, TERMS } from '../steps/terms.ts';

/** Edits a function's answers, for states that the sandbox's pages have no control for. */
const editAnswers = (page, name, edit) =>
  page.route(`**/${name}`, async (route) => {
    const json = await (await route.fetch()).json();
    edit(json.result);
    await route.fulfill({ json });
  });

test('the account pages say what the server says is paid, due and on offer', async ({ page, seed }) => {
  await seed.account();
  await seed.pro();
  await seed.pack();

  await test.step('no thanks for a pack that was not bought', async () => {
    await page.goto('/profile/usage?checkout=complete&packs=1');
    await expect(page.getByText('No payment has been confirmed')).toBeVisible();
    await page.goto('/profile/usage?checkout=complete');
    await expect(button(page, `Buy ${TERMS.pack} credits`)).toBeVisible();
    await expect(page.getByText(/Thank you|Checking your payment/)).toBeHidden();
  });

  await test.step('Settings offers to cancel instead of deleting', async () => {
    await openProfilePage(page, 'Settings');
    await expect(page.getByRole('link', { name: 'cancel your plan' })).toBeVisible();
  });

  await test.step('both payments, and a card that has expired', async () => {
    await editAnswers(page, 'getUserInvoices', ({ card }) => (card.expiryYear = 2020));
    await openProfilePage(page, 'Billing');
    await expect(rows(page, 'Invoices')).toHaveText([pattern`${TERMS.packPrice}`, pattern`${TERMS.monthly}`]);
    await expect(page.getByText('This card has expired.')).toBeVisible();
  });

  await test.step('tax, a credit balance and a later end', async () => {
    await editAnswers(page, 'getUserSubscriptions', ({ userSubscription }) => {
      userSubscription.nextCharge.taxAdded = true;
      userSubscription.billingNotes = { creditBalanceCents: 300, endsAt: '2099-04-01T12:00:00Z' };
    });
    await page.goto('/profile/subscriptions');
    await expect(page.getByText('renews automatically')).toContainText(
      `for ${TERMS.monthly} plus tax. Your credit balance of $3.00 is used before your card is charged. Your subscription is set to end on April 1, 2099.`,
    );
    await expect(page.getByText(`A year costs ${TERMS.annual} plus tax`)).toBeVisible();
  });

  await test.step('a period that is not charged yet, and refusals', async () => {
    await editAnswers(page, 'getUserSubscriptions', (plan) => {
      plan.userSubscription.paidThrough = plan.asOf;
      plan.offers.switchPlan = { offered: false, reason: 'unpaid', message: 'No switch now.' };
      plan.offers.buyPack = { offered: false, reason: 'disputed', message: 'No pack now.' };
    });
    await page.reload();
    await expect(page.getByText('No switch now.')).toBeVisible();
    await expect(button(page, 'Switch to annual')).toBeHidden();
    await button(page, 'Cancel subscription').click();
    await expect(page.getByRole('dialog')).toContainText('has not been charged, and it will not be. Pro ends now');
    await button(page, 'Keep Pro').click();
    await openProfilePage(page, 'Usage');
    await expect(page.getByText('No pack now.')).toBeVisible();
  });
  await page.unrouteAll({ behavior: 'ignoreErrors' });
});

test('after a lost dispute, no page speaks of a payment to make or a plan to cancel', async ({ page, seed, email }) => {
  await seed.subscriber();
  await page.request.post('/sandbox/api/dispute-subscription', { data: { email, outcome: 'lost' } });
  await expect(page.getByText('Purchases are closed')).toBeVisible();
  await openProfilePage(page, 'Settings');
  await expect(page.getByText('Deleting your account')).toHaveText('Deleting your account removes your data for good.');

  await page.goto('/purchase/pro-monthly');
  await expect(page.getByRole('alert')).toContainText('Purchases are closed');
  await expect(page.getByText('This account cannot buy Pro now.')).toBeVisible();
  await expect(page.getByRole('region', { name: 'Your order' })).toBeHidden();
  await expect(page.getByRole('alert')).toContainText(/\S+@\S+/);
  await expect(page.getByRole('button', { name: 'Try again' })).toBeHidden();
});
