import { INVOICE_LIMIT } from '#core/client/billing/payments.ts';
import { formatDate, formatMoney } from '#core/domain/format.ts';
import type { Invoice } from '#ports/callables.ts';
import type { UserSubscription } from '#ports/records/user-subscription.ts';
import { useUseCases } from '#src/hooks/use-app.ts';
import { Loaded } from '../parts/loaded.tsx';
import { Aside, Empty } from '../parts/panel.tsx';
import { type Column, Table } from '../parts/table.tsx';
import { Tag, type TagColor } from '../parts/tag.tsx';
import { useFetched } from '#src/hooks/use-live.ts';

const STATUS_COLORS: Record<string, TagColor> = { paid: 'green', open: 'yellow', void: 'wash', uncollectible: 'pink' };

const InvoiceLink = ({ invoicePdfUrl, number, id }: Invoice) =>
  invoicePdfUrl && (
    <a href={invoicePdfUrl} target="_blank" rel="noreferrer" aria-label={`View invoice ${number ?? id}`}>
      View invoice
    </a>
  );

const COLUMNS: Column<Invoice>[] = [
  { heading: 'Date', cell: ({ created }) => formatDate(new Date(created * 1000)) },
  { heading: 'Number', cell: ({ number, id }) => number ?? id },
  { heading: 'Status', cell: ({ status }) => <Tag color={STATUS_COLORS[status] ?? 'blue'}>{status}</Tag> },
  { heading: 'Paid', cell: ({ amountPaid, currency }) => formatMoney(amountPaid, currency), alignEnd: true },
  { heading: 'Invoice', cell: (invoice) => <InvoiceLink {...invoice} />, alignEnd: true },
];

/** Whatever issues or settles an invoice changes one of these. Spending a credit changes none. */
const billingState = ({ stripeSubscriptionId, status, billingCycle, currentPeriodStart, credits }: UserSubscription) =>
  [stripeSubscriptionId, status, billingCycle, currentPeriodStart, credits.planCredits.nextResetDate].join();

export function Invoices({ subscription }: { subscription: UserSubscription | undefined }) {
  const invoices = useFetched(useUseCases().listInvoices, subscription && billingState(subscription));
  return (
    <Loaded from={invoices} waitingText="Loading invoices…">
      {(rows) => (
        <>
          {rows.length === 0 ? (
            <Empty>You have no invoices yet.</Empty>
          ) : (
            <Table label="Invoices" columns={COLUMNS} rows={rows} />
          )}
          {rows.length === INVOICE_LIMIT && (
            <Aside>These are your latest {INVOICE_LIMIT}. Payment management has the older ones.</Aside>
          )}
        </>
      )}
    </Loaded>
  );
}
