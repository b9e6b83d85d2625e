import { openCustomerRecords } from '#adapters/memory/payments/customer-records.ts';
import { openOutbox } from '#adapters/memory/payments/outbox.ts';
import { createSandboxPayments } from '#adapters/memory/payments/sandbox-payments.ts';
import { memoryShelves } from '#adapters/memory/shelves.ts';
import { catalogue } from '#core/domain/plans.ts';
import { openProCheckout, SITE } from '../contracts/payments/drivers.ts';
import { fakeClock, seededIds } from '../support/world.ts';

/** The sandbox provider with one customer, who has a Pro checkout open. */
export async function sandboxAtCheckout(start?: Date | string) {
  const options = { shelves: memoryShelves(), clock: fakeClock(start), ids: seededIds(), origin: SITE };
  const restart = () => createSandboxPayments({ ...options, catalogue: catalogue('Cold Open') });
  const sandbox = restart();
  const customerId = await sandbox.port.createCustomer({ uid: 'mara', email: '<b>mara@example.com', replaces: null });
  const { sessionId } = await openProCheckout(sandbox.port, customerId);
  const subscription = async () => (await sandbox.port.fetchBilling(customerId)).subscriptions[0];
  const records = openCustomerRecords(options, openOutbox(options));
  return { sandbox, records, clock: options.clock, customerId, sessionId, subscription, restart };
}
