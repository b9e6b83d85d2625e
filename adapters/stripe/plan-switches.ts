import type Stripe from 'stripe';
import { AppError } from '#ports/errors.ts';
import type { Offer } from '#ports/server/payments.ts';
import { followCustomersCard } from './cards.ts';
import { holdOf, odditiesOf } from './departures.ts';
import { declined } from './errors.ts';
import { fetchAttempt, needsConfirmation, voidInvoice } from './invoices.ts';
import { cycleOf, expanded, incomplete, itemOf, toDate, toSeconds } from './objects.ts';
import { isPaidBeyond } from './paid-periods.ts';
import { includesTax, priceIdFor } from './prices.ts';
import { asDiscountParams, discountsIn } from './promotions.ts';
import { fetchNextPhase, writeMonthlySwitch } from './schedules.ts';
import { cancellationTime, fetchRunning, pendingInvoiceIdOf, releaseSchedule } from './subscriptions.ts';

const refusal = (message: string) => new AppError('invalid-argument', message);

const askSupport = () => refusal('Please ask support to change this plan.');

const cycleNow = (subscription: Stripe.Subscription) => cycleOf(itemOf(subscription).price);

/** A subscriber whose price includes tax gets another such price, and nobody else does. */
const priceAfterSwitch = (stripe: Stripe, subscription: Stripe.Subscription, offer: Offer) =>
  priceIdFor(stripe, { ...offer, taxIncluded: includesTax(itemOf(subscription).price) });

/** A switch would undo what the operator has set up in the dashboard. */
async function requireSwitchable(stripe: Stripe, subscription: Stripe.Subscription): Promise<void> {
  if (cancellationTime(subscription) !== null) throw refusal('Renew the subscription before you change its plan.');
  const oddities = odditiesOf(subscription, await fetchNextPhase(stripe, subscription));
  if (holdOf(subscription) || oddities.length > 0) throw askSupport();
}

/** The one change that both the quote and the switch describe, so that their amounts agree. */
async function prepareUpgrade(stripe: Stripe, subscription: Stripe.Subscription, quotedAt: Date, offer: Offer) {
  const item = itemOf(subscription);
  const at = toSeconds(quotedAt);
  await requireSwitchable(stripe, subscription);
  if (cycleNow(subscription) === 'annual') throw refusal('This subscription is already annual.');
  // One made in the dashboard would keep its old billing date.
  if (subscription.billing_mode.type !== 'classic') throw askSupport();
  // Stripe would give credit for unused time that was never paid for.
  if (!(await isPaidBeyond(stripe, subscription, toDate(item.current_period_end - 1)))) {
    throw refusal('The plan can be changed once this period has been paid for.');
  }
  if (at < item.current_period_start || at > item.current_period_end) {
    throw refusal('This quote is out of date. Please ask for a new one.');
  }
  // A schedule here is the spent one that made this subscription monthly.
  await releaseSchedule(stripe, subscription);
  return {
    items: [{ id: item.id, price: await priceAfterSwitch(stripe, subscription, offer), quantity: 1 }],
    proration_behavior: 'always_invoice' as const,
    proration_date: at,
  };
}

/** What is left of the discounts on annual, or `undefined` if all stay. To Stripe, an empty text takes all off. */
function discountsOnAnnual(subscription: Stripe.Subscription, ifNone: Stripe.Discount[] = []) {
  const kept = discountsIn(subscription, 'annual');
  if (kept.length === subscription.discounts.length) return undefined;
  const left = kept.length > 0 ? kept : ifNone;
  return left.length > 0 ? asDiscountParams(left) : '';
}

/** The credit balance that a waiting switch has used, and that the next one gets back. */
async function heldBalanceCents(stripe: Stripe, subscription: Stripe.Subscription): Promise<number> {
  const invoiceId = pendingInvoiceIdOf(subscription);
  if (!invoiceId) return 0;
  const { starting_balance: before, ending_balance: after } = await stripe.invoices.retrieve(invoiceId);
  return (after ?? before) - before;
}

type Upgrade = Awaited<ReturnType<typeof prepareUpgrade>>;

async function previewCents(stripe: Stripe, subscription: Stripe.Subscription, upgrade: Upgrade): Promise<number> {
  // With none of its own, a subscription has its customer's discount. A preview has to be told that.
  const owner = expanded(subscription.customer);
  const inherited = !owner?.deleted && owner?.discount ? [owner.discount] : [];
  const preview = await stripe.invoices.createPreview({
    subscription: subscription.id,
    subscription_details: upgrade,
    discounts: discountsOnAnnual(subscription, inherited),
    automatic_tax: { enabled: subscription.automatic_tax.enabled },
  });
  return Math.max(0, preview.amount_due - (await heldBalanceCents(stripe, subscription)));
}

export async function quoteAnnual(stripe: Stripe, id: string, quotedAt: Date, offer: Offer): Promise<number> {
  const subscription = await fetchRunning(stripe, id);
  return previewCents(stripe, subscription, await prepareUpgrade(stripe, subscription, quotedAt, offer));
}

/** Stripe takes no amount to hold a change to, so it is priced as late as it can be. `null` if it is made already. */
async function upgradeAtPrice(
  stripe: Stripe,
  subscription: Stripe.Subscription,
  quotedAt: Date,
  offer: Offer,
  agreedCents: number,
): Promise<Upgrade | null> {
  try {
    const upgrade = await prepareUpgrade(stripe, subscription, quotedAt, offer);
    if ((await previewCents(stripe, subscription, upgrade)) === agreedCents) return upgrade;
    throw refusal('The price has changed, and nothing was charged. Please review the switch again.');
  } catch (error) {
    // An earlier try may have been paid since the subscription was fetched.
    if (cycleNow(await fetchRunning(stripe, subscription.id)) === 'annual') return null;
    throw error;
  }
}

/** Voids the invoice of a waiting switch, which calls the switch off. False if it has been paid meanwhile. */
async function callOff(stripe: Stripe, invoiceId: string): Promise<boolean> {
  await voidInvoice(stripe, invoiceId);
  return (await stripe.invoices.retrieve(invoiceId)).status !== 'paid';
}

export async function switchToAnnual(
  stripe: Stripe,
  id: string,
  quotedAt: Date,
  offer: Offer,
  agreedCents: number,
): Promise<{ confirmUrl: string } | void> {
  const subscription = await fetchRunning(stripe, id);
  if (cycleNow(subscription) === 'annual') return;
  const upgrade = await upgradeAtPrice(stripe, subscription, quotedAt, offer, agreedCents);
  if (!upgrade) return;
  // An earlier try may be for another amount or card, and only one can be left to pay.
  const earlierId = pendingInvoiceIdOf(subscription);
  if (earlierId && !(await callOff(stripe, earlierId))) return;

  const updated = await stripe.subscriptions.update(id, {
    ...upgrade,
    discounts: discountsOnAnnual(subscription),
    payment_behavior: 'pending_if_incomplete',
  });
  const invoiceId = pendingInvoiceIdOf(updated);
  if (!invoiceId) return;
  const invoice = await stripe.invoices.retrieve(invoiceId, { expand: ['payments'] });
  if (needsConfirmation(await fetchAttempt(stripe, invoice))) {
    if (!invoice.hosted_invoice_url) throw incomplete();
    return { confirmUrl: invoice.hosted_invoice_url };
  }
  if (await callOff(stripe, invoiceId)) throw declined();
}

export async function setNextCycle(stripe: Stripe, id: string, offer: Offer): Promise<void> {
  const subscription = await fetchRunning(stripe, id);
  if (offer.cycle === cycleNow(subscription)) return releaseSchedule(stripe, subscription);
  await requireSwitchable(stripe, subscription);
  if (offer.cycle === 'annual') throw refusal('A switch to annual starts at once and cannot be scheduled.');
  const monthlyPrice = await priceAfterSwitch(stripe, subscription, offer);
  // A schedule would keep a copy of the subscription's own card, even after that is replaced.
  await followCustomersCard(stripe, subscription);
  // A schedule that is already there may be all that an interrupted call left.
  const schedule =
    expanded(subscription.schedule) ?? (await stripe.subscriptionSchedules.create({ from_subscription: id }));
  await writeMonthlySwitch(stripe, subscription, schedule, monthlyPrice);
}
