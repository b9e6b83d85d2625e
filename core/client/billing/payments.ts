import { paths } from '#core/domain/paths.ts';
import type { CallableOutput, Invoice } from '#ports/callables.ts';
import type { PortsFor } from '#ports/client/client-ports.ts';
import { AppError } from '#ports/errors.ts';
import { failWithWords, failWithServerMessage } from './failure.ts';
import { syncBilling } from './plan.ts';

type Ports = Pick<PortsFor<'billing'>, 'billing' | 'log'>;

export const INVOICE_LIMIT = 20;

/** Resolves to the address of the provider's portal, which leads back to Billing. */
export const openPortal =
  ({ billing, log }: Ports) =>
  (origin: string): Promise<string> =>
    billing
      .call('createStripePortalSession', { returnUrl: origin + paths.billing })
      .then(({ url }) => url, failWithWords(log, 'Could not open payment management. Please try again.'));

export const fetchInvoicesAndCard =
  ({ billing, log }: Ports) =>
  (): Promise<CallableOutput<'getUserInvoices'>> =>
    billing
      .call('getUserInvoices', { limit: INVOICE_LIMIT })
      .catch(failWithWords(log, 'Failed to load invoices. Please try again later.'));

export const listInvoices = (ports: Ports) => async (): Promise<Invoice[]> =>
  (await fetchInvoicesAndCard(ports)()).invoices;

export interface RenewalToPay {
  /** The provider's page on which it is paid or confirmed, or `null` if no renewal waits for a payment. */
  payUrl: string | null;
  /** Whether any invoice is open. One can be with no renewal due, such as a switch that was never confirmed. */
  hasOpenInvoice: boolean;
}

/** It syncs first, since paying what an ended subscription has left open would buy nothing. */
export const findRenewalToPay =
  ({ billing, log }: Ports) =>
  async (): Promise<RenewalToPay> => {
    const { status, onHold } = (await syncBilling({ billing, log })()).userSubscription;
    const open = (await listInvoices({ billing, log })()).find((invoice) => invoice.status === 'open');
    const renewalDue = status === 'past_due' || onHold !== null;
    return { payUrl: (renewalDue && open?.payUrl) || null, hasOpenInvoice: open !== undefined };
  };

/** Resolves to the address at which the unpaid renewal is paid, and fails if there is none. */
export const openRenewalInvoice = (ports: Ports) => async (): Promise<string> => {
  const { payUrl } = await findRenewalToPay(ports)();
  if (!payUrl) throw new AppError('not-found', 'There is no open invoice for your renewal.');
  return payUrl;
};

/** Resolves to the receipt's address. It asks the provider and the address expires, so call it on demand. */
export const findReceipt =
  ({ billing, log }: Ports) =>
  async (stripeSessionId: string): Promise<string> => {
    const { receiptUrl, error } = await billing
      .call('getReceiptForSessionId', { stripeSessionId })
      .catch(failWithServerMessage(log, 'Could not load the receipt. Please try again.'));
    if (!receiptUrl) throw new AppError('not-found', error ?? 'This payment has no receipt.');
    return receiptUrl;
  };
