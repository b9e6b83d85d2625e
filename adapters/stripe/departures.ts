import type Stripe from 'stripe';
import type { Hold, Oddity } from '#ports/server/provider-records.ts';
import { cycleOf, idOf, itemOf } from './objects.ts';
import { periodLineOf } from './paid-periods.ts';
import { PRO_PRODUCT_ID } from './prices.ts';
import { phasesToCome, type NextPhase } from './schedules.ts';
import { isBeingEnded } from './stopped-invoices.ts';

// How a subscription departs from the ones that our checkout makes.

const KNOWN_STATUSES = ['active', 'past_due', 'unpaid'];

/** The invoice for the present period. A paid one wins over a later correction of it. */
export function presentInvoiceOf(
  subscription: Stripe.Subscription,
  invoices: Stripe.Invoice[],
): Stripe.Invoice | undefined {
  const { current_period_end: periodEnd } = itemOf(subscription);
  const present = invoices.filter((invoice) => periodLineOf(invoice)?.period.end === periodEnd);
  return present.find((invoice) => invoice.status === 'paid') ?? present.at(-1);
}

export function holdOf(subscription: Stripe.Subscription, invoice?: Stripe.Invoice): Hold | null {
  const { status } = subscription;
  if (subscription.pause_collection || status === 'paused') return 'paused';
  if (status === 'trialing') return 'trial';
  if (subscription.collection_method === 'send_invoice') return 'invoices';
  if (!KNOWN_STATUSES.includes(status)) return 'unknown';
  if (!invoice || isBeingEnded(invoice)) return null;
  if (invoice.status === 'void' || invoice.status === 'uncollectible') return 'written-off';
  // Once Stripe has given up on a card, it leaves the later invoices as drafts.
  const isStuck = status !== 'unpaid' && (invoice.auto_advance === false || invoice.last_finalization_error !== null);
  return invoice.status === 'draft' && isStuck ? 'unknown' : null;
}

function itemOddities(items: NextPhase['items']): Oddity[] {
  const isOurInterval = ({ recurring }: Stripe.Price) =>
    recurring?.interval_count === 1 && ['month', 'year'].includes(recurring.interval);
  const found: [Oddity, boolean][] = [
    ['quantity', items.some(({ quantity = 1 }) => quantity !== 1)],
    ['several-items', items.length > 1],
    ['other-product', items.some(({ price }) => idOf(price.product) !== PRO_PRODUCT_ID)],
    ['other-interval', items.some(({ price }) => !isOurInterval(price))],
  ];
  return found.flatMap(([oddity, isFound]) => (isFound ? [oddity] : []));
}

/** Our only schedule has one phase to come: monthly Pro, from the end of a year. */
const isOurSwitch = (subscription: Stripe.Subscription, next: NextPhase | null) =>
  phasesToCome(subscription).length === 1 &&
  next?.phase.start_date === itemOf(subscription).current_period_end &&
  itemOddities(next.items).length === 0 &&
  cycleOf(itemOf(subscription).price) === 'annual' &&
  next.items.every(({ price }) => cycleOf(price) === 'monthly');

export function odditiesOf(subscription: Stripe.Subscription, next: NextPhase | null): Oddity[] {
  const oddities = itemOddities(subscription.items.data);
  const hasOtherSchedule = phasesToCome(subscription).length > 0 && !isOurSwitch(subscription, next);
  return hasOtherSchedule ? [...oddities, 'other-schedule'] : oddities;
}
