import { PACK_CREDITS } from '#core/domain/plans.ts';
import { brand } from '#src/settings.ts';
import { CheckoutReturnNotice } from '../checkout-return-notice.tsx';
import { PaymentBanner } from '../payment-banner.tsx';
import { WithPlan } from '../live-plan.tsx';
import { AccountPage } from '../parts/page.tsx';
import { useCheckoutReturn } from '../use-checkout-return.ts';
import { AddOnCredits } from './add-on-credits.tsx';
import { Balances } from './balances.tsx';
import { Pace } from './pace.tsx';
import { RecentActivity } from './recent-activity.tsx';

export function UsagePage() {
  const checkout = useCheckoutReturn((answered) => answered);
  return (
    <AccountPage title="Usage" lead={`Each request to ${brand.assistantName} uses one credit. Plan credits go first.`}>
      <CheckoutReturnNotice
        {...checkout}
        waitingTitle="Your credits are on their way"
        confirmation={`Thank you. Your ${PACK_CREDITS} add-on credits are counted below as soon as the payment clears.`}
      />
      <WithPlan>
        {(plan) => (
          <>
            <PaymentBanner plan={plan} />
            <Balances plan={plan} />
            <AddOnCredits plan={plan} />
            <Pace plan={plan} />
            <RecentActivity />
          </>
        )}
      </WithPlan>
    </AccountPage>
  );
}
