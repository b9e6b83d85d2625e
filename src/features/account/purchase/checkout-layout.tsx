import type { ReactNode } from 'react';
import { Link } from 'react-router-dom';
import { formatMoney } from '#core/domain/format.ts';
import { paths } from '#core/domain/paths.ts';
import { CURRENCY, isPricingId, PLANS, TIER_CREDITS } from '#core/domain/plans.ts';
import type { PricingId } from '#ports/records/account.ts';
import { useSignedIn } from '#src/widgets/require-sign-in.tsx';
import { brand } from '#src/settings.ts';
import { PageHeading } from '#src/ui/page-heading.tsx';
import { Page } from '#src/ui/page.tsx';
import { Sheet } from '#src/ui/sheet.tsx';
import classes from './purchase.module.css';

/** The price, the period and how to cancel, which the law wants said before the buyer agrees. */
function Terms({ pricingId }: { pricingId: PricingId }) {
  const { email } = useSignedIn().user;
  const { name, amountCents, interval, cycle } = PLANS[pricingId];
  const price = formatMoney(amountCents, CURRENCY);
  return (
    <Sheet tint={cycle === 'annual' ? 'yellow' : 'blue'}>
      <section aria-label="Your order" className={classes.terms}>
        <h2>
          {brand.suiteName} {name}
        </h2>
        <p className={classes.price}>
          <strong>{price}</strong> every {interval}
        </p>
        <ul>
          <li>{TIER_CREDITS.pro} credits per month</li>
          <li>Unlimited projects</li>
          <li>All models, and add-on credits</li>
          {cycle === 'annual' && <li>Priority support</li>}
        </ul>
        <p>
          You pay {price} today. It renews automatically at {price} every {interval} until you cancel.
        </p>
        <p>
          Cancel online at any time under <Link to={paths.currentPlan}>Current Plan</Link>, and keep Pro until the end
          of the {interval} you have paid for.
        </p>
        <p className={classes.buyer}>
          For {email}. <Link to={paths.pricing}>Compare plans</Link>
        </p>
      </section>
    </Sheet>
  );
}

interface CheckoutLayoutProps {
  planId: string;
  title?: string;
  children: ReactNode;
}

export const CheckoutLayout = ({ planId, title = 'Checkout', children }: CheckoutLayoutProps) => (
  <Page>
    <PageHeading slug="INT. BOX OFFICE - DAY" title={title} size="small" />
    <div className={classes.checkout}>
      {isPricingId(planId) ? (
        <Terms pricingId={planId} />
      ) : (
        <p>
          There is no such plan. <Link to={paths.pricing}>See the plans</Link>
        </p>
      )}
      <Sheet className={classes.form}>{children}</Sheet>
    </div>
  </Page>
);
