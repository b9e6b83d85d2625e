import { useState } from 'react';
import { TIER_CREDITS } from '#core/domain/plans.ts';
import { VerifyEmailNotice } from '../../auth/verify-email-notice.tsx';
import { CheckoutReturnNotice } from '../checkout-return-notice.tsx';
import { FailedPaymentBanner } from '../failed-payment-banner.tsx';
import { usePlan, WithPlan } from '../live-plan.tsx';
import { AccountPage } from '../parts/page.tsx';
import { useCheckoutReturn } from '../use-checkout-return.ts';
import { BillingCycle } from './billing-cycle.tsx';
import { PlanSummary } from './plan-summary.tsx';
import { Renewal } from './renewal.tsx';
import { Upgrade } from './upgrade.tsx';

export function CurrentPlanPage() {
  const isPro = usePlan().value?.userSubscription.planId === 'pro';
  const checkout = useCheckoutReturn(() => isPro);
  const [changed, setChanged] = useState(false);
  const onChange = () => setChanged(true);

  return (
    <AccountPage title="Current Plan">
      {!changed && (
        <CheckoutReturnNotice
          {...checkout}
          waitingTitle="Your plan is being activated"
          confirmation={`Welcome to Pro. Your ${TIER_CREDITS.pro} credits are ready.`}
        />
      )}
      <WithPlan>
        {(plan) =>
          isPro ? (
            <>
              <FailedPaymentBanner plan={plan} />
              <PlanSummary plan={plan}>
                <Renewal plan={plan} onChange={onChange} />
              </PlanSummary>
              <BillingCycle plan={plan} onChange={onChange} />
            </>
          ) : (
            !checkout.stage && (
              <>
                {plan.userSubscription.trialAvailable && <VerifyEmailNotice />}
                <PlanSummary plan={plan} />
                <Upgrade />
              </>
            )
          )
        }
      </WithPlan>
    </AccountPage>
  );
}
