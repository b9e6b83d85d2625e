import type { ReactNode } from 'react';
import { paths } from '#core/domain/paths.ts';
import { PLANS, TIER_CREDITS } from '#core/domain/plans.ts';
import { waitlistPathForPlan } from '#core/domain/waitlist.ts';
import type { PricingId } from '#ports/records/account.ts';
import { brand } from '#src/settings.ts';
import { ButtonLink } from '#src/ui/button.tsx';
import { Columns } from '#src/ui/columns.tsx';
import { Sheet, type Tint } from '#src/ui/sheet.tsx';
import { DownloadLink } from '#src/widgets/download-link.tsx';
import { WaitlistGate } from '#src/widgets/waitlist-gate.tsx';
import { ANNUAL, MONTHLY, PACK_OFFER, price, TRIAL_OFFER } from './offer.ts';
import styles from './plan-cards.module.css';

interface CardProps {
  plan: { name: string; amountCents: number; interval: string };
  tint?: Tint;
  pitch: string;
  includes: string[];
  children: ReactNode;
}

function Card({ plan, tint, pitch, includes, children }: CardProps) {
  return (
    <Sheet tint={tint} className={styles.card}>
      <h2>{plan.name}</h2>
      <p className={styles.price}>
        <span>{price(plan.amountCents)}</span> per {plan.interval}
      </p>
      <p>{pitch}</p>
      <ul>
        {includes.map((line) => (
          <li key={line}>{line}</li>
        ))}
      </ul>
      {children}
    </Sheet>
  );
}

function PurchaseLink({ pricingId }: { pricingId: PricingId }) {
  return (
    <WaitlistGate waitlistPath={waitlistPathForPlan(pricingId === 'pro-monthly' ? 'pro' : pricingId)}>
      <ButtonLink to={`${paths.purchase}/${pricingId}`}>Get {PLANS[pricingId].name}</ButtonLink>
    </WaitlistGate>
  );
}

export function PlanCards() {
  const yearlySavingCents = 12 * MONTHLY.amountCents - ANNUAL.amountCents;
  return (
    <Columns>
      <Card
        plan={{ name: 'Free', amountCents: 0, interval: 'month' }}
        pitch="For the first draft."
        includes={[
          `The ${brand.editorName} editor`,
          `${TIER_CREDITS.free} prompt credits per month`,
          `${TRIAL_OFFER}, no card`,
        ]}
      >
        <DownloadLink variant="outline" waitlistPath={waitlistPathForPlan('free')}>
          Download for free
        </DownloadLink>
      </Card>
      <Card
        plan={MONTHLY}
        tint="blue"
        pitch="For the rewrite."
        includes={[
          `${TIER_CREDITS.pro} credits per month`,
          'Unlimited projects',
          'Access to all models',
          `Add-on credits at ${PACK_OFFER}`,
        ]}
      >
        <PurchaseLink pricingId="pro-monthly" />
      </Card>
      <Card
        plan={ANNUAL}
        tint="pink"
        pitch="For the one after that."
        includes={[
          'Everything in Pro',
          'Priority support',
          ...(yearlySavingCents > 0 ? [`${price(yearlySavingCents)} less than paying monthly`] : []),
        ]}
      >
        <PurchaseLink pricingId="pro-annual" />
      </Card>
    </Columns>
  );
}
