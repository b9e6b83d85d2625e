import type { SubscriptionOverview, SwitchQuote } from '#ports/callables.ts';
import type { PortsFor } from '#ports/client/client-ports.ts';
import { AppError } from '#ports/errors.ts';
import type { PricingId } from '#ports/records/account.ts';
import { failWithServerMessage } from './failure.ts';

type Ports = Pick<PortsFor<'billing'>, 'billing' | 'log'>;

function messageOfSuccess({ success, message }: { success: boolean; message: string }): string {
  if (!success) throw new AppError('aborted', message);
  return message;
}

const changeRenewal =
  (verb: 'cancel' | 'renew', callable: 'cancelUserSubscription' | 'reactivateUserSubscription') =>
  ({ billing, log }: Ports) =>
  async ({ subscriptions: [live] }: SubscriptionOverview, supportEmail: string): Promise<string> => {
    if (!live) {
      throw new AppError(
        'not-found',
        `Could not find an active subscription to ${verb}. Please refresh and try again or contact support.`,
      );
    }
    return billing
      .call(callable, { subscriptionId: live.id })
      .then(messageOfSuccess)
      .catch(
        failWithServerMessage(log, `Failed to ${verb} subscription. Please contact ${supportEmail} for assistance.`),
      );
  };

/** Stops the renewal, and resolves to the server's confirmation. Pro lasts to the end of the paid period. */
export const cancelSubscription = changeRenewal('cancel', 'cancelUserSubscription');

/** Undoes a pending cancellation, and resolves to the server's confirmation. */
export const renewSubscription = changeRenewal('renew', 'reactivateUserSubscription');

export const previewPlanSwitch =
  ({ billing, log }: Ports) =>
  (pricingId: PricingId): Promise<SwitchQuote> =>
    billing
      .call('previewPlanSwitch', { pricingId })
      .catch(failWithServerMessage(log, 'Could not work out the price of the switch. Please try again.'));

/** Charges what the quote says, and resolves to the server's confirmation. */
export const switchPlan =
  ({ billing, log }: Ports) =>
  (pricingId: PricingId, { subscriptionId, quotedAt }: SwitchQuote): Promise<string> =>
    billing
      .call('switchPlan', { pricingId, subscriptionId, quotedAt: quotedAt.toISOString() })
      .then(messageOfSuccess)
      .catch(failWithServerMessage(log, 'Could not confirm the switch. Please check your plan and try again.'));
