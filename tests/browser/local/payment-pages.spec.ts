import { TEST_CARDS } from '#adapters/memory/payments/cards.ts';
import { pagePath } from '#adapters/memory/payments/page-paths.ts';
import { lazyStripePayments } from '#adapters/stripe/lazy-payments.ts';
import { openPackCheckout, openProCheckout, quietLog, SITE } from '../../contracts/payments/drivers.ts';
import { startStripeStandIn } from '#scripts/stand-ins/stripe/stand-in.ts';
import { button } from '../steps/auth.ts';
import { expectAccessible, expectNoSidewaysScroll } from '../support/accessibility.ts';
import { expect, test } from '../support/fixtures.ts';

test('every sandbox payment page is accessible and fits a phone', async ({ page }) => {
  const { url, secretKey, sandbox, close } = await startStripeStandIn();
  const payments = lazyStripePayments({ secretKey, webhookSecret: null, apiUrl: url }, quietLog);
  const email = 'a-writer-with-a-very-long-address@an-equally-long-domain.example';
  const customerId = await payments.createCustomer({ uid: 'mara', email, replaces: null });
  const { sessionId } = await openProCheckout(payments, customerId);

  async function check(address?: string) {
    if (address) await page.goto(address);
    await expect(page.getByText('Sandbox payments.')).toBeVisible();
    await expectAccessible(page);
    await expectNoSidewaysScroll(page);
  }

  await check(url + pagePath('checkout', sessionId));
  await check((await openPackCheckout(payments, customerId)).url);
  await page.getByLabel('Card number').fill(TEST_CARDS.declined);
  await button(page, 'Pay').click();
  await expect(page.getByRole('alert')).toBeVisible();
  await expect(page.getByLabel('Card number')).toBeFocused();
  await check();

  sandbox.payCheckout(sessionId);
  await check(await payments.openPortal(customerId, SITE));
  await check((await payments.listInvoices(customerId, 1))[0].invoicePdfUrl);
  await check(await payments.findReceiptUrl(sessionId));
  await close();
});
