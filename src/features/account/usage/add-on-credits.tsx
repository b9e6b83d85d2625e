import { formatMoney } from '#core/domain/format.ts';
import { paths } from '#core/domain/paths.ts';
import { CURRENCY, PACK_AMOUNT_CENTS, PACK_CREDITS, TIER_CREDITS } from '#core/domain/plans.ts';
import { plusTax } from '#src/settings.ts';
import { ButtonLink } from '#src/ui/button.tsx';
import type { PlanProps } from '../live-plan.tsx';
import { Actions, Panel } from '../parts/panel.tsx';
import { BuyPack } from './buy-pack.tsx';

const PACK = `${PACK_CREDITS} add-on credits cost ${formatMoney(PACK_AMOUNT_CENTS, CURRENCY)}${plusTax} and never expire.`;

export function AddOnCredits({ plan: { entitlements, userSubscription } }: PlanProps) {
  return (
    <Panel title="Need more?">
      {entitlements.addOnCredits ? (
        <>
          <p>{PACK} It is a single payment.</p>
          <BuyPack />
        </>
      ) : userSubscription.planId === 'pro' ? (
        <p>You can buy add-on credits again once your renewal is paid.</p>
      ) : userSubscription.onHold ? (
        <p>You can buy add-on credits again once Pro is back.</p>
      ) : (
        <>
          <p>
            Pro gives you {TIER_CREDITS.pro} credits per month and unlimited projects. On Pro, {PACK}
          </p>
          <Actions>
            <ButtonLink to={paths.pricing}>Upgrade to Pro</ButtonLink>
          </Actions>
        </>
      )}
    </Panel>
  );
}
