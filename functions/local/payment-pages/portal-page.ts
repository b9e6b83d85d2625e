import { html } from 'hono/html';
import { amountDueCents, invoiceNumber } from '#adapters/memory/payments/invoices.ts';
import { pagePath } from '#adapters/memory/payments/page-paths.ts';
import type { Customer, Invoice, Subscription } from '#adapters/memory/payments/records.ts';
import { isRunning } from '#adapters/memory/payments/subscriptions.ts';
import { formatMoney } from '#core/domain/format.ts';
import { planOf } from '#core/domain/plans.ts';
import { cardField, formatDay, page, type CardEntry, type Html } from './layout.ts';

export const PORTAL_NOTICES = new Map([
  ['card', 'Your card has been updated.'],
  ['cancel', 'Your subscription is cancelled.'],
  ['renew', 'Your subscription will renew.'],
]);

function subscriptionSection({ id, offer, status, cancelAt, periodEnd }: Subscription): Html {
  return html`<p>
      <strong>${offer.productName}</strong>, ${formatMoney(offer.amountCents, offer.currency)} per
      ${planOf(offer.cycle ?? 'monthly').interval}. ${cancelAt ? 'Ends' : 'Renews'} on
      ${formatDay(cancelAt ?? periodEnd)}.
    </p>
    ${status === 'past_due' && html`<p><strong>The last payment failed.</strong> A new card is charged at once.</p>`}
    <form method="post">
      <input type="hidden" name="subscription" value="${id}" />
      <button class="quiet" name="action" value="${cancelAt ? 'renew' : 'cancel'}">
        ${cancelAt ? 'Renew subscription' : 'Cancel subscription'}
      </button>
    </form>`;
}

const invoiceRow = (customer: Customer, invoice: Invoice): Html =>
  html`<div>
    <dt>
      <a href="${pagePath('invoice', invoice.id)}">${invoiceNumber(customer, invoice)}</a>,
      ${formatDay(invoice.createdAt)}
    </dt>
    <dd>${formatMoney(amountDueCents(invoice), invoice.offer.currency)}, ${invoice.status}</dd>
  </div>`;

interface PortalView {
  returnUrl: string;
  notice?: string;
  card?: CardEntry;
}

export function portalPage(customer: Customer, { returnUrl, notice, card }: PortalView): Html {
  const running = customer.subscriptions.filter(isRunning);
  const invoices = customer.invoices.filter((invoice) => invoice.status !== 'draft').toReversed();
  return page(
    'Billing portal',
    html`${customer.email && html`<p class="hint">${customer.email}</p>`}
      ${notice && html`<p role="status">${notice}</p>`}
      <h2>Subscription</h2>
      ${running.length > 0 ? running.map(subscriptionSection) : html`<p>You have no subscription.</p>`}
      <h2>Payment method</h2>
      <form method="post">
        ${cardField(card ?? { cardNumber: '', problem: null })}
        <button name="action" value="card">Update card</button>
      </form>
      ${
        invoices.length > 0 &&
        html`<h2>Invoices</h2>
          <dl>${invoices.map((invoice) => invoiceRow(customer, invoice))}</dl>`
      }
      <p class="leave"><a href="${returnUrl}">Return to the site</a></p>`,
  );
}
