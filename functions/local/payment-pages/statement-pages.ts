import { html } from 'hono/html';
import { refundedCents } from '#adapters/memory/payments/charges.ts';
import { amountDueCents, invoiceNumber } from '#adapters/memory/payments/invoices.ts';
import type { Charge, Customer, Invoice } from '#adapters/memory/payments/records.ts';
import { formatMoney } from '#core/domain/format.ts';
import { formatDay, page, type Html } from './layout.ts';

const INVOICE_STATUS = { draft: 'Draft', open: 'Unpaid', paid: 'Paid', void: 'Void', uncollectible: 'Unpaid' };

const row = (name: string, value: string | Html): Html =>
  html`<div>
    <dt>${name}</dt>
    <dd>${value}</dd>
  </div>`;

const billedTo = ({ email }: Customer) => email && row('Billed to', html`<span class="long">${email}</span>`);

export function invoicePage(customer: Customer, invoice: Invoice): Html {
  const { offer, creditCents, createdAt, periodEnd } = invoice;
  const money = (cents: number) => formatMoney(cents, offer.currency);
  return page(
    `Invoice ${invoiceNumber(customer, invoice)}`,
    html`<dl>
        ${billedTo(customer)} ${row('Date', formatDay(createdAt))} ${row('Period ends', formatDay(periodEnd))}
        ${row('Status', INVOICE_STATUS[invoice.status])}
      </dl>
      <dl class="total">
        ${row(`${offer.productName}, ${offer.cycle}`, money(offer.amountCents))}
        ${creditCents > 0 && row('Unused time on the monthly plan', money(-creditCents))}
        ${row('Total', money(amountDueCents(invoice)))}
      </dl>`,
  );
}

export function receiptPage(customer: Customer, charge: Charge): Html {
  const money = (cents: number) => formatMoney(cents, charge.offer?.currency ?? 'usd');
  return page(
    'Receipt',
    html`<dl>${billedTo(customer)} ${row('Date', formatDay(charge.createdAt))}</dl>
      <dl class="total">
        ${row(charge.offer?.productName ?? 'Payment', money(charge.amountCents))}
        ${charge.refunds.map((refund) => row(`Refunded on ${formatDay(refund.createdAt)}`, money(-refund.amountCents)))}
        ${row('Amount paid', money(charge.amountCents - refundedCents(charge)))}
      </dl>`,
  );
}
