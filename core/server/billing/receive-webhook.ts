import { AppError, messageOf } from '#ports/errors.ts';
import type { ServerPorts } from '#ports/server/server-ports.ts';
import { findOwner } from './find-customers.ts';
import { syncBilling } from './sync-billing.ts';

/** An event says only whose billing changed, so its order, shape and repeats do not matter. */
export const receiveWebhook =
  (ports: ServerPorts) =>
  async (rawBody: string, signature: string): Promise<void> => {
    const event = await ports.payments.readWebhook(rawBody, signature);
    if (!event) return;
    try {
      const uid = await findOwner(ports, event.customerId);
      if (uid) await syncBilling(ports)(uid);
    } catch (error) {
      ports.log.error('A webhook failed', { customerId: event.customerId, error: messageOf(error) });
      // Whatever went wrong, the webhook must be answered with a server error, so that the provider sends it again.
      throw new AppError('unavailable', 'The event could not be handled. Send it again.');
    }
  };
