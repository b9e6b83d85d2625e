import type { ServerPorts } from '#ports/server/server-ports.ts';

/** After this, nothing that the customer has open in a tab can be paid. */
export async function expireCheckouts({ payments }: ServerPorts, customerId: string): Promise<void> {
  for (const sessionId of await payments.listOpenCheckouts(customerId)) await payments.expireCheckout(sessionId);
}
