import type Stripe from 'stripe';
import type { LogPort } from '#ports/log.ts';
import type { PaymentsPort } from '#ports/server/payments.ts';
import { fetchBilling } from './billing-snapshot.ts';
import { findCard } from './cards.ts';
import { listCashMovements } from './cash-movements.ts';
import { fetchTime, listChanges } from './changes.ts';
import {
  expireCheckout,
  findCheckoutEmail,
  isCheckoutComplete,
  listOpenCheckouts,
  listRedeemedPromotions,
  listRedemptionsAt,
  openPackCheckout,
  openSubscriptionCheckout,
} from './checkouts.ts';
import type { StripeConnection } from './client.ts';
import {
  createCustomer,
  deleteCustomer,
  findCustomer,
  findCustomersOf,
  listCustomers,
  setCustomerEmail,
} from './customers.ts';
import { endIfUnpaid, endNow, refundAndEnd } from './endings.ts';
import { toAppError } from './errors.ts';
import { findReceiptUrl, listInvoices } from './invoices.ts';
import { quoteRenewal } from './next-charge.ts';
import { payWithChosenCard } from './open-renewals.ts';
import { findDispute, listDisputes, listPayments } from './payments.ts';
import { quoteAnnual, setNextCycle, switchToAnnual } from './plan-switches.ts';
import { openPortal } from './portal.ts';
import { createPromotion, endPromotion, listPromotions } from './promotions.ts';
import { refundSince, refundUpTo, restoreBalanceUpTo } from './refunds.ts';
import { cancelAtPeriodEnd, renew } from './subscriptions.ts';
import { readWebhook } from './webhooks.ts';

export interface StripeOptions extends StripeConnection {
  /** With `null`, every webhook is refused. */
  webhookSecret: string | null;
}

/** Loads the SDK at the first call, so that a process which only spends credits never pays for it. */
export function lazyStripePayments(options: StripeOptions, log: LogPort): PaymentsPort {
  let client: Stripe | undefined;

  const call =
    <Input extends unknown[], Result>(operation: (stripe: Stripe, ...input: Input) => Promise<Result>) =>
    async (...input: Input): Promise<Result> => {
      const { connectStripe, withDeadline } = await import('./client.ts');
      const stripe = (client ??= connectStripe(options));
      return withDeadline(() => operation(stripe, ...input)).catch((error: unknown) => {
        throw toAppError(error, log);
      });
    };

  return {
    createCustomer: call(createCustomer),
    setCustomerEmail: call(setCustomerEmail),
    deleteCustomer: call(deleteCustomer),
    findCustomer: call(findCustomer),
    findCustomersOf: call(findCustomersOf),
    listCustomers: call(listCustomers),
    fetchBilling: call(fetchBilling),
    fetchTime: call(fetchTime),
    findDispute: call(findDispute),
    listDisputes: call(listDisputes),
    openSubscriptionCheckout: call(openSubscriptionCheckout),
    openPackCheckout: call(openPackCheckout),
    listOpenCheckouts: call(listOpenCheckouts),
    expireCheckout: call(expireCheckout),
    isCheckoutComplete: call(isCheckoutComplete),
    findCheckoutEmail: call(findCheckoutEmail),
    listRedeemedPromotions: call(listRedeemedPromotions),
    listRedemptionsAt: call(listRedemptionsAt),
    openPortal: call(openPortal),
    findCard: call(findCard),
    payWithChosenCard: call(payWithChosenCard),
    cancelAtPeriodEnd: call(cancelAtPeriodEnd),
    renew: call(renew),
    endNow: call(endNow),
    endIfUnpaid: call(endIfUnpaid),
    refundAndEnd: call(refundAndEnd),
    refundSince: call(refundSince),
    refundUpTo: call(refundUpTo),
    restoreBalanceUpTo: call(restoreBalanceUpTo),
    quoteAnnual: call(quoteAnnual),
    switchToAnnual: call(switchToAnnual),
    quoteRenewal: call(quoteRenewal),
    setNextCycle: call(setNextCycle),
    listInvoices: call(listInvoices),
    listPayments: call(listPayments),
    listCashMovements: call(listCashMovements),
    findReceiptUrl: call(findReceiptUrl),
    createPromotion: call(createPromotion),
    listPromotions: call(listPromotions),
    endPromotion: call(endPromotion),
    listChanges: call(listChanges),
    readWebhook: (rawBody, signature) => call(readWebhook)({ rawBody, signature, secret: options.webhookSecret }),
  };
}
