import { FailedPaymentBanner } from '../failed-payment-banner.tsx';
import { usePlan } from '../live-plan.tsx';
import { Waiting } from '../parts/loaded.tsx';
import { AccountPage } from '../parts/page.tsx';
import { Panel } from '../parts/panel.tsx';
import { PortalButton } from '../portal-button.tsx';
import { Invoices } from './invoices.tsx';

export function BillingPage() {
  const { value: plan, error } = usePlan();
  return (
    <AccountPage title="Billing">
      {plan && <FailedPaymentBanner plan={plan} />}
      <Panel title="Payment method">
        <p>Your card is kept by our payment provider, and its number never reaches our servers.</p>
        <PortalButton label="Manage payment method" />
      </Panel>
      <Panel title="Invoices">
        {/* The plan's arrival would fetch the invoices a second time, so they wait for it. */}
        {plan || error ? <Invoices subscription={plan?.userSubscription} /> : <Waiting>Loading invoices…</Waiting>}
      </Panel>
    </AccountPage>
  );
}
