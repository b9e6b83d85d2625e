import { customers, isDocumentId } from '#ports/collections.ts';
import { AppError, messageOf } from '#ports/errors.ts';
import type { ServerPorts } from '#ports/server/server-ports.ts';
import { readBookkeeping } from '../accounts/bookkeeping.ts';
import { syncBilling } from './sync-billing.ts';

async function syncCustomer(ports: ServerPorts, customerId: string): Promise<void> {
  const link = isDocumentId(customerId) ? await ports.store.get(customers, customerId) : null;
  if (!link || (await readBookkeeping(ports.store, link.uid)).deletion) return;
  await syncBilling(ports)(link.uid);
}

/** An event says only whose billing changed, so its order, shape and repeats do not matter. */
export const receiveWebhook =
  (ports: ServerPorts) =>
  async (rawBody: string, signature: string): Promise<void> => {
    const event = await ports.payments.readWebhook(rawBody, signature);
    if (!event) return;
    try {
      await syncCustomer(ports, event.customerId);
    } catch (error) {
      ports.log.error('A webhook failed', { customerId: event.customerId, error: messageOf(error) });
      // Whatever went wrong, the webhook must be answered with a server error, so that the provider sends it again.
      throw new AppError('unavailable', 'The event could not be handled. Send it again.');
    }
  };
