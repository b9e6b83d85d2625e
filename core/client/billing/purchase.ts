import { isPricingId } from '#core/domain/plans.ts';
import type { PortsFor } from '#ports/client/client-ports.ts';
import { AppError } from '#ports/errors.ts';
import { createQueue } from '#ports/queue.ts';
import { explained, failWithWords, failWithServerMessage, serverMessage } from './failure.ts';

type Ports = Pick<PortsFor<'billing'>, 'billing' | 'log'>;

/** The trial is a free plan, so it never counts. Pro with a failed renewal does: it is still there to be paid. */
export const hasActiveSubscription =
  ({ billing, log }: Ports) =>
  async (): Promise<boolean> => {
    const { userSubscription } = await billing.call('getUserSubscriptions', {}).catch((cause: unknown) => {
      const reason = serverMessage(cause) ?? 'Please check your connection and try again.';
      throw explained(log, cause, `Could not verify your current subscriptions. ${reason}`);
    });
    return userSubscription.planId !== 'free';
  };

/**
 * Resolves to the client secret of a payment form. Each new checkout expires the one before, so requests take turns:
 * a slow early one would otherwise expire the form on the screen.
 */
export function startPurchase({ billing, log }: Ports) {
  const inTurn = createQueue();

  async function openCheckout(planId: string): Promise<string> {
    if (!isPricingId(planId)) throw new AppError('invalid-argument', 'Unknown plan.');
    const { clientSecret } = await billing
      .call('createProPurchaseSession', { pricingId: planId })
      .catch(failWithServerMessage(log, 'Failed to set up payment.'));
    if (!clientSecret) throw new AppError('internal', 'Could not initialize payment session.');
    return clientSecret;
  }

  return (planId: string): Promise<string> => inTurn(() => openCheckout(planId));
}

/** Resolves to the address of the provider's checkout page. */
export const startPackPurchase =
  ({ billing, log }: Ports) =>
  (): Promise<string> =>
    billing
      .call('createCreditPackCheckoutSession', {})
      .then(({ url }) => url, failWithWords(log, 'Could not purchase credits. Please try again.'));
