import { formatDate } from '#core/domain/format.ts';
import { Notice } from '#src/ui/notice.tsx';
import type { PlanProps } from './live-plan.tsx';
import { PortalButton } from './portal-button.tsx';

export function FailedPaymentBanner({ plan: { userSubscription } }: PlanProps) {
  if (!userSubscription.graceEndsAt) return null;
  return (
    <Notice tone="warning" title="Your last payment failed">
      <p>
        Update your card by {formatDate(userSubscription.graceEndsAt)} to keep Pro. You can spend the credits you have,
        and they refill once the payment goes through.
      </p>
      <PortalButton label="Update card" />
    </Notice>
  );
}
