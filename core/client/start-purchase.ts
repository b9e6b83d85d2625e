import { isPricingId, PACK, PLANS } from '#core/domain/plans.ts';
import type { ClientPorts } from '#ports/client/client-ports.ts';
import { AppError } from '#ports/errors.ts';
import { createQueue } from '#ports/queue.ts';
import { failWith, serverMessage } from './failure.ts';

type Ports = Pick<ClientPorts, 'billing' | 'log'>;

export interface Sale {
  /** Whether the page says that tax is added. */
  taxAdded: boolean;
  promoCode: string | null;
}

const saleFields = (price: { amountCents: number; credits?: number }, { taxAdded, promoCode }: Sale) => ({
  promoCode,
  shownPrice: { ...price, taxAdded },
});

/**
 * Resolves to the client secret of a payment form, and to what came of the code. Each new checkout expires the one
 * before, so requests take turns: a slow early one would otherwise expire the form on the screen.
 */
export function startPurchase({ billing, log }: Ports) {
  const inTurn = createQueue();

  async function open(pricingId: string, sale: Sale) {
    if (!isPricingId(pricingId)) throw new AppError('invalid-argument', 'Unknown plan.');
    const checkout = await billing
      .call('createProPurchaseSession', {
        pricingId,
        ...saleFields({ amountCents: PLANS[pricingId].amountCents }, sale),
      })
      .catch(failWith(log, 'Failed to set up payment.', serverMessage));
    if (!checkout.clientSecret) throw new AppError('internal', 'Could not initialize payment session.');
    return checkout;
  }

  return (planId: string, sale: Sale) => inTurn(() => open(planId, sale));
}

/** Resolves to the address of the provider's checkout page, and to what came of the code. */
export const startPackPurchase =
  ({ billing, log }: Ports) =>
  (sale: Sale) =>
    billing
      .call(
        'createCreditPackCheckoutSession',
        saleFields({ amountCents: PACK.amountCents, credits: PACK.credits }, sale),
      )
      .catch(failWith(log, 'Could not purchase credits. Please try again.'));
