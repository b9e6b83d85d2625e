import type { Identified } from '#ports/collections.ts';
import type { Consent } from '#ports/records/server-documents.ts';
import type { PaidPack, PaymentsPort, ProviderSubscription } from '#ports/server/payments.ts';
import { pricingIdOf } from '../../domain/plans.ts';

/** What the provider holds on one user, over every customer that the user has been. */
export interface ProviderState {
  /** The customer to sell to, unless it has been deleted. */
  customerId: string | null;
  subscriptions: ProviderSubscription[];
  packs: PaidPack[];
  consents: Identified<Consent>[];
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
  return {
    customerId: customers.findLast(({ customerDeleted }) => !customerDeleted)?.id ?? null,
    subscriptions: customers.flatMap(({ subscriptions }) => subscriptions),
    packs: customers.flatMap(({ packs }) => packs),
    consents: customers.flatMap(({ id, subscriptions }) => subscriptions.flatMap((each) => consentTo(each, uid, id))),
  };
}
