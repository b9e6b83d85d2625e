import { html } from 'hono/html';
import { refundedCents, refundsOf } from '#adapters/memory/payments/charges.ts';
import { amountDueCents, invoiceNumber, isPayable } from '#adapters/memory/payments/invoices.ts';
import type { Charge, Customer, Invoice } from '#adapters/memory/payments/records.ts';
import { formatMoney } from '#core/domain/format.ts';
import { CURRENCY } from '#core/domain/plans.ts';
import { billRows } from './bill.ts';
import { cardField, confirmationForm, UNTRIED, type Attempt } from './forms.ts';
import { formatDay, page, row, type Html } from './layout.ts';

const INVOICE_STATUS = { draft: 'Draft', open: 'Unpaid', uncollectible: 'Unpaid', paid: 'Paid', void: 'Void' };

const billedTo = ({ email, taxId }: Customer): Html =>
  html`${email && row('Billed to', html`<span class="long">${email}</span>`)}
  ${taxId && row('Tax ID', html`<span class="long">${taxId}</span>`)}`;

function waysToPay(invoice: Invoice, attempt: Attempt): Html {
  if (attempt.outcome === 'needs-confirmation') return confirmationForm(attempt.form);
  return html`${
      invoice.needsConfirmation &&
      html`${confirmationForm(UNTRIED.form)}
        <h2>Or use another card</h2>`
    }
    <form method="post">${cardField(attempt)} <button>Pay</button></form>`;
}

export function invoicePage(customer: Customer, invoice: Invoice, attempt: Attempt = UNTRIED): Html {
  const { status, subscriptionId, createdAt, periodEnd } = invoice;
  return page(
    `Invoice ${invoiceNumber(customer, invoice)}`,
    html`${status === 'paid' && html`<p role="status">This invoice is paid.</p>`}
      ${status === 'void' && html`<p>This invoice can no longer be paid. You have not been charged for it.</p>`}
      <dl>
        ${billedTo(customer)} ${row('Date', formatDay(createdAt))}
        ${subscriptionId && row('Period ends', formatDay(periodEnd))} ${row('Status', INVOICE_STATUS[status])}
      </dl>
      <dl class="total">${billRows(invoice, amountDueCents(invoice))}</dl>
      ${isPayable(invoice) && waysToPay(invoice, attempt)}`,
  );
}

export function receiptPage(customer: Customer, charge: Charge): Html {
  const money = (cents: number) => formatMoney(cents, charge.offer?.currency ?? CURRENCY);
  return page(
    'Receipt',
    html`<dl>${billedTo(customer)} ${row('Date', formatDay(charge.createdAt))}</dl>
      <dl class="total">
        ${row(charge.offer?.productName ?? 'Payment', money(charge.amountCents))}
        ${refundsOf(charge).map((refund) => row(`Refunded on ${formatDay(refund.createdAt)}`, money(-refund.amountCents)))}
        ${row('Amount paid', money(charge.amountCents - refundedCents(charge)))}
      </dl>`,
  );
}
