import type { Subscription } from '#ports/records/account.ts';
import type { ServerConfig } from '#ports/server/server-ports.ts';
import { formatDate, formatMoney } from '../../domain/format.ts';
import { graceEnd } from '../../domain/ledger/allowance.ts';
import { paths } from '../../domain/paths.ts';
import { CURRENCY, PACK_CREDITS, planOf, TIER_CREDITS } from '../../domain/plans.ts';

export interface Letter {
  subject: string;
  text: string;
}

const day = (date: Date) => `${formatDate(date, 'UTC')} (UTC)`;

function renewalTerms({ cycle, nextCycle, amountCents, currency, periodEnd }: Subscription): string {
  const plan = planOf(nextCycle ?? cycle);
  const price = formatMoney(nextCycle ? plan.amountCents : amountCents, currency);
  return `Your subscription renews automatically on ${day(periodEnd)}, at ${price} every ${plan.interval}, until you cancel.`;
}

/** The words of every mail that billing sends. */
export function letters({ brand, origins: [site] }: ServerConfig) {
  const pro = `${brand.suiteName} Pro`;
  const howToCancel = `You can cancel online at any time, and keep Pro until the end of the period you have paid for:\n${site}${paths.currentPlan}`;
  const onFree = `Free has ${TIER_CREDITS.free} credits a month. Add-on credits stay yours, and ${brand.editorName} keeps working.`;
  const letter = (subject: string, ...paragraphs: string[]): Letter => ({
    subject,
    text: [...paragraphs, `${brand.operatorName}\n${brand.supportEmail}\n`].join('\n\n'),
  });

  return {
    subscribed: (subscription: Subscription) =>
      letter(
        `Welcome to ${pro}`,
        `Thank you for subscribing. You have ${TIER_CREDITS.pro} credits a month for ${brand.assistantName}, and all models.`,
        renewalTerms(subscription),
        howToCancel,
      ),
    packBought: (amountCents: number) =>
      letter(
        `Your ${PACK_CREDITS} add-on credits`,
        `Thank you for your payment of ${formatMoney(amountCents, CURRENCY)}. ${PACK_CREDITS} credits have been added to your account. They never expire, and are used after your plan credits.`,
        `Your receipt is in your credit history:\n${site}${paths.creditHistory}`,
      ),
    termsChanged: (subscription: Subscription) =>
      letter(
        `Your ${pro} subscription has changed`,
        subscription.nextCycle
          ? `You keep ${planOf(subscription.cycle).name} until your paid year ends. After that, billing is monthly.`
          : `You are on ${planOf(subscription.cycle).name}, with ${subscription.cycle} billing.`,
        renewalTerms(subscription),
        `Your invoices show every amount that has been charged:\n${site}${paths.billing}`,
        howToCancel,
      ),
    cancelled: (endsAt: Date) =>
      letter(
        `Your ${pro} subscription is cancelled`,
        `It will not renew. Pro lasts until ${day(endsAt)}, and then you are on Free. ${onFree}`,
        `Until then, you can change your mind here:\n${site}${paths.currentPlan}`,
      ),
    ended: () =>
      letter(
        `Your ${pro} subscription has ended`,
        `You will not be charged for it again. ${onFree}`,
        `You can subscribe again at any time:\n${site}${paths.pricing}`,
      ),
    paymentFailed: ({ paidThrough }: Subscription) =>
      letter(
        `Your ${pro} payment failed`,
        `We could not charge your card for the renewal. You keep Pro until ${day(graceEnd(paidThrough))}, and your credits refill once the payment succeeds.`,
        `Please update your card before then, or your account moves to Free:\n${site}${paths.currentPlan}`,
      ),
    trialEnding: (endsAt: Date) =>
      letter(
        `Your ${pro} trial ends soon`,
        `Your trial ends on ${day(endsAt)}. You will not be charged: your account moves to Free, with ${TIER_CREDITS.free} credits a month.`,
        `To keep all models, with ${TIER_CREDITS.pro} credits a month, choose a plan:\n${site}${paths.pricing}`,
      ),
    annualRenewal: (subscription: Subscription) =>
      letter(
        `Your ${pro} subscription renews soon`,
        `Your year of Pro is nearly over. ${renewalTerms(subscription)}`,
        howToCancel,
      ),
    anniversary: (subscription: Subscription) =>
      letter(
        `A yearly reminder of your ${pro} subscription`,
        `You subscribe to ${pro}. ${renewalTerms(subscription)}`,
        howToCancel,
      ),
  };
}
