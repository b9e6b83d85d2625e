import type { CallableInput, SwitchQuote } from '#ports/callables.ts';
import { consents } from '#ports/collections.ts';
import { AppError } from '#ports/errors.ts';
import type { BillingCycle, Subscription } from '#ports/records/account.ts';
import type { ServerPorts } from '#ports/server/server-ports.ts';
import { addMs, MINUTE_MS } from '../../domain/calendar.ts';
import { consentWording, PLANS } from '../../domain/plans.ts';
import { findAccount } from '../accounts/account-store.ts';
import type { User } from '../caller.ts';
import { createIfAbsent } from '../if-absent.ts';
import { countCall } from '../rate-limit.ts';
import { syncAfterChange, syncBilling } from './sync-billing.ts';

const QUOTE_MINUTES = 30;

const refuse = (message: string) => new AppError('permission-denied', message);

const nothingToSwitch = () => refuse('You have no Pro subscription to switch.');

async function switchableSubscription(ports: ServerPorts, uid: string) {
  if (!(await findAccount(ports.store, uid))?.subscription) throw nothingToSwitch();
  await countCall(ports)(uid, 'changeBilling');
  const { subscription, customerId } = await syncBilling(ports)(uid);
  if (!subscription || !customerId) throw nothingToSwitch();
  if (subscription.cancelAt) throw refuse('Renew your subscription before you switch.');
  // Proration would give credit for a period that has not been paid for.
  if (subscription.paymentFailed || subscription.paidThrough < subscription.periodEnd) {
    throw refuse('You can switch once your renewal has been paid.');
  }
  return { subscription, customerId };
}

const isHeadedFor = ({ cycle, nextCycle }: Subscription, target: BillingCycle) => (nextCycle ?? cycle) === target;

/** A switch from monthly to annual starts at once. One from annual to monthly waits for the paid year to end. */
const startsNow = ({ cycle }: Subscription) => cycle === 'monthly';

export const previewSwitch =
  (ports: ServerPorts) =>
  async ({ uid }: User, { pricingId }: CallableInput<'previewPlanSwitch'>): Promise<SwitchQuote> => {
    const { subscription } = await switchableSubscription(ports, uid);
    if (isHeadedFor(subscription, PLANS[pricingId].cycle)) throw refuse('You have already chosen that plan.');
    const quotedAt = ports.clock.billingNow();
    const charge = startsNow(subscription)
      ? { amountDueCents: await ports.payments.quoteAnnual(subscription.id, quotedAt), startsAt: quotedAt }
      : { amountDueCents: 0, startsAt: subscription.periodEnd };
    const { id: subscriptionId, currency } = subscription;
    return { ...charge, currency, consentWording: consentWording(pricingId), subscriptionId, quotedAt };
  };

export const switchPlan =
  (ports: ServerPorts) =>
  async ({ uid }: User, { pricingId, subscriptionId, quotedAt }: CallableInput<'switchPlan'>) => {
    const { subscription, customerId } = await switchableSubscription(ports, uid);
    if (subscriptionId !== subscription.id) throw refuse('That is not your current subscription.');
    const { cycle, name } = PLANS[pricingId];
    const atOnce = subscription.cycle === cycle || startsNow(subscription);
    const done = {
      success: true,
      message: atOnce ? `You are on ${name}.` : 'Monthly billing starts when your paid year ends.',
    };
    // The switch is already made: the client lost the first answer and is calling again.
    if (isHeadedFor(subscription, cycle)) return done;

    const now = ports.clock.billingNow();
    if (quotedAt > now || quotedAt < subscription.periodStart || now > addMs(quotedAt, QUOTE_MINUTES * MINUTE_MS)) {
      throw new AppError('invalid-argument', 'That price is out of date. Please review the switch again.');
    }
    const consent = { uid, customerId, subscriptionId, pricingId, wording: consentWording(pricingId), acceptedAt: now };
    const id = `${subscriptionId}-${pricingId}-${quotedAt.getTime()}`;
    await createIfAbsent(ports.store, consents, [{ id, data: consent }]);

    if (startsNow(subscription)) await ports.payments.switchToAnnual(subscriptionId, quotedAt);
    else await ports.payments.setNextCycle(subscriptionId, cycle);
    await syncAfterChange(ports, uid);
    return done;
  };
