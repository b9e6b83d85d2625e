import type { Identified } from '#ports/collections.ts';
import type { Bookkeeping, Consent } from '#ports/records/server-documents.ts';
import type { PaidPack, PaymentsPort, ProviderSubscription } from '#ports/server/payments.ts';
import type { Dispute, Payment } from '#ports/server/provider-records.ts';
import { blockingIdsOf } from '../../domain/ledger/disputes.ts';
import { pricingIdOf } from '../../domain/plans.ts';

/** What the provider holds on one user, over every customer that the user has been. */
export interface ProviderState {
  /** The customer to sell to, unless it has been deleted. */
  customerId: string | null;
  subscriptions: ProviderSubscription[];
  packs: PaidPack[];
  payments: Payment[];
  /** The customers with a payment that the bank has yet to answer. */
  pendingCustomerIds: string[];
  disputes: Dispute[];
  consents: Identified<Consent>[];
  /** Of the customer to sell to. Negative if it is owed. */
  creditBalanceCents: number;
  /** The provider's own time, or `null` for a user who has never been a customer. */
  asOf: Date | null;
}

function consentTo({ id, cycle, checkout }: ProviderSubscription, uid: string, customerId: string) {
  if (!checkout?.consent) return [];
  const data: Consent = { uid, customerId, subscriptionId: id, pricingId: pricingIdOf(cycle), ...checkout.consent };
  return [{ id: checkout.sessionId, data }];
}

export async function fetchProviderState(
  payments: PaymentsPort,
  uid: string,
  customerIds: string[],
): Promise<ProviderState> {
  const customers = await Promise.all(customerIds.map(async (id) => ({ id, ...(await payments.fetchBilling(id)) })));
  const current = customers.findLast(({ customerDeleted }) => !customerDeleted);
  return {
    customerId: current?.id ?? null,
    subscriptions: customers.flatMap(({ subscriptions }) => subscriptions),
    packs: customers.flatMap(({ packs }) => packs),
    payments: customers.flatMap((customer) => customer.payments),
    pendingCustomerIds: customers.filter(({ hasPendingPayment }) => hasPendingPayment).map(({ id }) => id),
    disputes: customers.flatMap((customer) => customer.payments.flatMap(({ disputes }) => disputes)),
    creditBalanceCents: current?.creditBalanceCents ?? 0,
    asOf: customers.at(-1)?.asOf ?? null,
    consents: customers.flatMap(({ id, subscriptions }) => subscriptions.flatMap((each) => consentTo(each, uid, id))),
  };
}

/**
 * Adds what no customer of the user's can tell a sync: the time if they have none, and which of the disputes that
 * block them from another account of their inbox have been won.
 */
export async function fetchForSync(payments: PaymentsPort, uid: string, record: Bookkeeping): Promise<ProviderState> {
  const state = await fetchProviderState(payments, uid, record.customerIds);
  const otherIds = blockingIdsOf(record).filter((id) => !state.disputes.some((own) => own.id === id));
  const others = await Promise.all(otherIds.map((id) => payments.findDispute(id)));
  return {
    ...state,
    disputes: [...state.disputes, ...others.flatMap((each) => (each?.status === 'won' ? [each] : []))],
    asOf: state.asOf ?? (await payments.fetchTime()),
  };
}
