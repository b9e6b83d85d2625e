import type { BillingPort } from '#ports/client/billing.ts';
import type { Connection } from './connection.ts';
import { onDemand } from './on-demand.ts';

export function firebaseBilling(connection: Connection): BillingPort {
  const load = onDemand(connection, async () => (await import('./callables.ts')).callableBilling);
  return { call: async (name, request) => (await load()).call(name, request) };
}
