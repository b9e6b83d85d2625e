import type Stripe from 'stripe';
import type { LogPort } from '#ports/log.ts';
import type { PaymentsPort } from '#ports/server/payments.ts';
import { fetchBilling } from './billing-snapshot.ts';
import { expireCheckout, listOpenCheckouts, openPackCheckout, openSubscriptionCheckout } from './checkouts.ts';
import { connectStripe, withDeadline, type StripeConnection } from './client.ts';
import { createCustomer, deleteCustomer, openPortal } from './customers.ts';
import { toAppError } from './errors.ts';
import { findReceiptUrl, listInvoices } from './invoices.ts';
import { quoteAnnual, setNextCycle, switchToAnnual } from './plan-switches.ts';
import { refundSince } from './refunds.ts';
import { cancelAtPeriodEnd, endIfUnpaid, refundAndEnd, renew } from './subscriptions.ts';
import { readWebhook } from './webhooks.ts';

export interface StripeOptions extends StripeConnection {
  /** With `null`, every webhook is refused. */
  webhookSecret: string | null;
}

export function createStripePayments(options: StripeOptions, log: LogPort): PaymentsPort {
  const client = connectStripe(options);

  const call =
    <Input extends unknown[], Result>(operation: (stripe: Stripe, ...input: Input) => Promise<Result>) =>
    (...input: Input): Promise<Result> =>
      withDeadline(() => operation(client, ...input)).catch((error: unknown) => {
        throw toAppError(error, log);
      });

  return {
    createCustomer: call(createCustomer),
    deleteCustomer: call(deleteCustomer),
    refundSince: call(refundSince),
    fetchBilling: call(fetchBilling),
    openSubscriptionCheckout: call(openSubscriptionCheckout),
    openPackCheckout: call(openPackCheckout),
    listOpenCheckouts: call(listOpenCheckouts),
    expireCheckout: call(expireCheckout),
    openPortal: call(openPortal),
    cancelAtPeriodEnd: call(cancelAtPeriodEnd),
    renew: call(renew),
    refundAndEnd: call(refundAndEnd),
    endIfUnpaid: call(endIfUnpaid),
    quoteAnnual: call(quoteAnnual),
    switchToAnnual: call(switchToAnnual),
    setNextCycle: call(setNextCycle),
    listInvoices: call(listInvoices),
    findReceiptUrl: call(findReceiptUrl),
    readWebhook: (rawBody, signature) => call(readWebhook)({ rawBody, signature, secret: options.webhookSecret }),
  };
}
