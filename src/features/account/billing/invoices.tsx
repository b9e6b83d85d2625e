import { useState } from 'react';
import { INVOICE_LIMIT } from '#core/client/list-invoices.ts';
import { formatDate, formatMoney } from '#core/domain/format.ts';
import type { Invoice } from '#ports/invoice.ts';
import { Aside, Empty } from '#src/ui/area/panel.tsx';
import { type Column, Table } from '#src/ui/area/table.tsx';
import { Tag, type TagColor } from '#src/ui/area/tag.tsx';
import { useReturn } from '../parts/use-return.ts';
import { useCatchUp } from '../use-billing.ts';

const STATUS_COLORS: Record<string, TagColor> = { paid: 'green', open: 'yellow', void: 'wash', uncollectible: 'pink' };

const InvoiceLink = ({ invoicePdfUrl, number, id }: Invoice) =>
  invoicePdfUrl && (
    <a href={invoicePdfUrl} target="_blank" rel="noreferrer" aria-label={`View invoice ${number ?? id}`}>
      View invoice
    </a>
  );

function PayLink({ invoice, payUrl, onReturn }: { invoice: Invoice; payUrl: string; onReturn: () => void }) {
  const { amountDue, amountPaid, currency } = invoice;
  const [opened, setOpened] = useState(false);
  useReturn(opened, useCatchUp(onReturn));
  return (
    <a href={payUrl} target="_blank" rel="noreferrer" onClick={() => setOpened(true)}>
      Pay {formatMoney(amountDue - amountPaid, currency)}
    </a>
  );
}

function Status({ status, amountPaid, amountRefunded, amountRefundPending, currency }: Invoice) {
  const part = (cents: number) => cents < amountPaid && `${formatMoney(cents, currency)} `;
  if (amountRefundPending > 0) return <Tag color="yellow">{part(amountRefundPending)}refund pending</Tag>;
  if (amountRefunded > 0) return <Tag color="blue">{part(amountRefunded)}refunded</Tag>;
  return <Tag color={STATUS_COLORS[status] ?? 'blue'}>{status}</Tag>;
}

const columns = (onReturn: () => void): Column<Invoice>[] => [
  { heading: 'Date', cell: ({ created }) => formatDate(new Date(created * 1000)) },
  { heading: 'Number', cell: ({ number, id }) => number ?? id },
  { heading: 'Status', cell: (invoice) => <Status {...invoice} /> },
  {
    heading: 'Paid',
    cell: (invoice) =>
      invoice.payUrl ? (
        <PayLink invoice={invoice} payUrl={invoice.payUrl} onReturn={onReturn} />
      ) : (
        formatMoney(invoice.amountPaid, invoice.currency)
      ),
    alignEnd: true,
  },
  { heading: 'Invoice', cell: (invoice) => <InvoiceLink {...invoice} />, alignEnd: true },
];

export function Invoices({ invoices, onReturn }: { invoices: Invoice[]; onReturn: () => void }) {
  if (invoices.length === 0) return <Empty>You have no invoices yet.</Empty>;
  return (
    <>
      <Table label="Invoices" columns={columns(onReturn)} rows={invoices} />
      {invoices.length === INVOICE_LIMIT && (
        <Aside>These are your latest {INVOICE_LIMIT}. Payment management has the older ones.</Aside>
      )}
    </>
  );
}
