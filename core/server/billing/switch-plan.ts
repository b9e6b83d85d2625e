import type { CallableInput, CallableOutput, SwitchQuote } from '#ports/callables.ts';
import { consents } from '#ports/collections.ts';
import { AppError, hasCode } from '#ports/errors.ts';
import type { BillingCycle, PricingId, Subscription } from '#ports/records/account.ts';
import type { Offer } from '#ports/server/payments.ts';
import type { ServerPorts } from '#ports/server/server-ports.ts';
import { addMonths, addMs, MINUTE_MS } from '../../domain/calendar.ts';
import { consentWording, offerFor, PLANS } from '../../domain/plans.ts';
import { isChargeable } from '../../domain/promotions.ts';
import { renewalTax } from '../../domain/tax.ts';
import { findAccount } from '../accounts/account-store.ts';
import type { User } from '../kit/caller.ts';
import { createIfAbsent } from '../kit/if-absent.ts';
import { countCall } from '../kit/rate-limit.ts';
import { findQuote, keepQuote } from './last-quote.ts';
import { requireOffer } from './require-offer.ts';
import { syncBilling, syncIfPossible } from './sync-billing.ts';

const QUOTE_MINUTES = 30;

const AWAITS_CONFIRMATION =
  'Your bank wants you to confirm this payment. Until you do, nothing is charged and you stay on monthly billing.';

const SWITCH_DECLINED = 'Your card was declined. Nothing was charged, and your plan is unchanged.';

const refuse = (message: string) => new AppError('permission-denied', message);

const nothingToSwitch = () => refuse('You have no Pro subscription to switch.');

const reviewAgain = (reason: string) => new AppError('invalid-argument', `${reason} Please review the switch again.`);

async function switchableSubscription(ports: ServerPorts, uid: string) {
  if (!(await findAccount(ports.store, uid))?.subscription) throw nothingToSwitch();
  await countCall(ports)(uid, 'changeBilling');
  const billing = await syncBilling(ports, uid);
  requireOffer(ports, billing, 'switchPlan');
  const { subscription, customerId } = billing.account;
  if (!subscription || !customerId) throw nothingToSwitch();
  return { subscription, customerId };
}

const isHeadedFor = ({ cycle, nextCycle }: Subscription, target: BillingCycle) => (nextCycle ?? cycle) === target;

/** A switch from monthly to annual starts at once. One from annual to monthly waits for the paid year to end. */
const startsNow = ({ cycle }: Subscription) => cycle === 'monthly';

/** The other cycle sells at today's price. Calling a scheduled switch off keeps the price that the subscriber has. */
function offerTo({ config }: ServerPorts, { cycle, amountCents }: Subscription, pricingId: PricingId): Offer {
  const offer = offerFor(pricingId, config.brand.suiteName);
  return offer.cycle === cycle ? { ...offer, amountCents } : offer;
}

async function quoteSwitch(
  ports: ServerPorts,
  subscription: Subscription,
  pricingId: PricingId,
  quotedAt: Date,
): Promise<SwitchQuote> {
  const { id: subscriptionId, currency, periodEnd } = subscription;
  const offer = offerTo(ports, subscription, pricingId);
  const [amountDueCents, { amountCents: nextCents, taxAdded, endsDiscount }] = await Promise.all([
    startsNow(subscription) ? ports.payments.quoteAnnual(subscriptionId, quotedAt, offer) : 0,
    ports.payments.quoteRenewal(subscriptionId, offer, startsNow(subscription) ? addMonths(quotedAt, 12) : periodEnd),
  ]);
  if (offer.cycle !== subscription.cycle && !isChargeable(nextCents)) {
    throw refuse(
      'With your discount, that plan would cost less than a card can be charged, so you cannot switch to it.',
    );
  }
  const tax = renewalTax({ ...subscription, nextCharge: { taxAdded } });
  return {
    amountDueCents,
    taxAdded,
    endsDiscount,
    currency,
    startsAt: startsNow(subscription) ? quotedAt : periodEnd,
    consentWording: consentWording(pricingId, { amountCents: offer.amountCents, nextCents, tax }),
    subscriptionId,
    quotedAt,
  };
}

export const previewSwitch =
  (ports: ServerPorts) =>
  async ({ uid }: User, { pricingId }: CallableInput<'previewPlanSwitch'>): Promise<SwitchQuote> => {
    const { subscription } = await switchableSubscription(ports, uid);
    if (isHeadedFor(subscription, PLANS[pricingId].cycle)) throw refuse('You have already chosen that plan.');
    const quote = await quoteSwitch(ports, subscription, pricingId, ports.clock.billingNow());
    await keepQuote(ports.store, uid, pricingId, quote);
    return quote;
  };

/** Quotes the switch again, and refuses it unless that is still what the writer saw. */
async function agreedQuote(
  ports: ServerPorts,
  uid: string,
  subscription: Subscription,
  input: CallableInput<'switchPlan'>,
) {
  const { pricingId, quotedAt } = input;
  const now = ports.clock.billingNow();
  if (quotedAt > now || quotedAt < subscription.periodStart || now > addMs(quotedAt, QUOTE_MINUTES * MINUTE_MS)) {
    throw reviewAgain('That price is out of date.');
  }
  const shown = input.shown ?? (await findQuote(ports.store, uid, input));
  const quote = await quoteSwitch(ports, subscription, pricingId, quotedAt);
  if (shown && (shown.amountDueCents !== quote.amountDueCents || shown.consentWording !== quote.consentWording)) {
    throw reviewAgain('The price has changed, and nothing was charged.');
  }
  return quote;
}

function explainDecline(error: unknown): never {
  throw hasCode(error, 'permission-denied')
    ? new AppError(error.code, SWITCH_DECLINED, { reason: 'card-declined' })
    : error;
}

export const switchPlan =
  (ports: ServerPorts) =>
  async ({ uid }: User, input: CallableInput<'switchPlan'>): Promise<CallableOutput<'switchPlan'>> => {
    const { pricingId, subscriptionId, quotedAt } = input;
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

    const { consentWording: wording, amountDueCents } = await agreedQuote(ports, uid, subscription, input);
    const consent = { uid, customerId, subscriptionId, pricingId, wording, acceptedAt: ports.clock.billingNow() };
    // A repeat is the same consent. Other words are another one, even for a quote of the same moment.
    const id = `${subscriptionId}-${pricingId}-${quotedAt.getTime()}-${ports.ids.digest(wording).slice(0, 8)}`;
    await createIfAbsent(ports.store, consents, [{ id, data: consent }]);

    const offer = offerTo(ports, subscription, pricingId);
    const pending = startsNow(subscription)
      ? await ports.payments.switchToAnnual(subscriptionId, quotedAt, offer, amountDueCents).catch(explainDecline)
      : await ports.payments.setNextCycle(subscriptionId, offer);
    if (pending) return { success: false, message: AWAITS_CONFIRMATION, confirmUrl: pending.confirmUrl };
    await syncIfPossible(ports, uid);
    return done;
  };
