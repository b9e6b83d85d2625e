import { paths } from '#core/domain/paths.ts';
import type { Invoice } from '#ports/callables.ts';
import type { PortsFor } from '#ports/client/client-ports.ts';
import { AppError } from '#ports/errors.ts';
import { failWithWords, failWithServerMessage } from './failure.ts';

type Ports = Pick<PortsFor<'billing'>, 'billing' | 'log'>;

export const INVOICE_LIMIT = 20;

/** Resolves to the address of the provider's portal, which leads back to Billing. */
export const openPortal =
  ({ billing, log }: Ports) =>
  (origin: string): Promise<string> =>
    billing
      .call('createStripePortalSession', { returnUrl: origin + paths.billing })
      .then(({ url }) => url, failWithWords(log, 'Could not open payment management. Please try again.'));

export const listInvoices =
  ({ billing, log }: Ports) =>
  (): Promise<Invoice[]> =>
    billing
      .call('getUserInvoices', { limit: INVOICE_LIMIT })
      .then(({ invoices }) => invoices, failWithWords(log, 'Failed to load invoices. Please try again later.'));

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
