import { FailedPaymentBanner } from '../failed-payment-banner.tsx';
import { WithPlan } from '../live-plan.tsx';
import { AccountPage } from '../parts/page.tsx';
import { Aside, Panel } from '../parts/panel.tsx';
import { PortalButton } from '../portal-button.tsx';
import { Invoices } from './invoices.tsx';

export const BillingPage = () => (
  <AccountPage title="Billing">
    <WithPlan>
      {(plan) => (
        <>
          <FailedPaymentBanner plan={plan} />
          <Panel title="Payment method">
            <p>Your card and billing details are kept by our payment provider, and never reach our servers.</p>
            {plan.userSubscription.stripeCustomerId ? (
              <PortalButton label="Manage payment method" />
            ) : (
              <Aside>You have no card on file. You add one when you subscribe.</Aside>
            )}
          </Panel>
          <Invoices plan={plan} />
        </>
      )}
    </WithPlan>
  </AccountPage>
);
