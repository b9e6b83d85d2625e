import type { LogPort } from '#ports/log.ts';
import type { PaymentsPort } from '#ports/server/payments.ts';
import type { StripeOptions } from './stripe-payments.ts';

/** Loads the SDK at the first call, so that a process which only spends credits never pays for it. */
export function lazyStripePayments(options: StripeOptions, log: LogPort): PaymentsPort {
  let loading: Promise<PaymentsPort> | undefined;
  const loaded = () =>
    (loading ??= import('./stripe-payments.ts').then((adapter) => adapter.createStripePayments(options, log)));

  return {
    createCustomer: async (...input) => (await loaded()).createCustomer(...input),
    deleteCustomer: async (...input) => (await loaded()).deleteCustomer(...input),
    refundSince: async (...input) => (await loaded()).refundSince(...input),
    fetchBilling: async (...input) => (await loaded()).fetchBilling(...input),
    openSubscriptionCheckout: async (...input) => (await loaded()).openSubscriptionCheckout(...input),
    openPackCheckout: async (...input) => (await loaded()).openPackCheckout(...input),
    listOpenCheckouts: async (...input) => (await loaded()).listOpenCheckouts(...input),
    expireCheckout: async (...input) => (await loaded()).expireCheckout(...input),
    openPortal: async (...input) => (await loaded()).openPortal(...input),
    cancelAtPeriodEnd: async (...input) => (await loaded()).cancelAtPeriodEnd(...input),
    renew: async (...input) => (await loaded()).renew(...input),
    refundAndEnd: async (...input) => (await loaded()).refundAndEnd(...input),
    endIfUnpaid: async (...input) => (await loaded()).endIfUnpaid(...input),
    quoteAnnual: async (...input) => (await loaded()).quoteAnnual(...input),
    switchToAnnual: async (...input) => (await loaded()).switchToAnnual(...input),
    setNextCycle: async (...input) => (await loaded()).setNextCycle(...input),
    listInvoices: async (...input) => (await loaded()).listInvoices(...input),
    findReceiptUrl: async (...input) => (await loaded()).findReceiptUrl(...input),
    readWebhook: async (...input) => (await loaded()).readWebhook(...input),
  };
}
