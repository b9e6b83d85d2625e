import * as v from 'valibot';
import type { Change } from '#adapters/memory/payments/change.ts';
import type { Phase, Subscription } from '#adapters/memory/payments/records.ts';
import { requireRunning } from '#adapters/memory/payments/subscriptions.ts';
import { scheduleSwitch } from '#adapters/memory/payments/switches.ts';
import { monthsAfter } from '#adapters/memory/payments/time.ts';
import { withPrefix, type Schedule } from '../account.ts';
import { sells } from '../catalogue.ts';
import { forbid, missing, named, Refusal, refuseIf } from '../refusals.ts';
import { only, route, text, toggle, whole, type Call, type ParamsOf } from '../route.ts';
import { priceToSell } from './checkouts.ts';
import { attachedCard } from './customers.ts';

/** It starts as a copy of the subscription, with its card. */
function createSchedule({ account, views, params }: Call<{ from_subscription: string }>) {
  const [, subscription] = named('from_subscription', params.from_subscription, account.subscription);
  const { id, offer, periodStart: start, periodEnd: end, cardId, tax } = subscription;
  requireRunning(subscription);
  refuseIf(account.attachedSchedule(subscription), 'The subscription is already attached to a schedule.');
  const first = { offer, start, end, cardId: null };
  account.schedules.set(id, { isReleased: false, defaults: { cardId, tax }, first, second: null });
  return views.retrieve(withPrefix('sched', id));
}

function changeSchedule(
  { account, views, id }: Call,
  work: (change: Change, subscription: Subscription, schedule: Schedule) => void,
) {
  account.records.onSubscription((change, subscription) => {
    const schedule = account.attachedSchedule(subscription);
    if (!schedule)
      throw new Refusal(400, 'You cannot change a subscription schedule that is in the `released` status.');
    work(change, subscription, schedule);
  })(withPrefix('sub', id));
  return views.retrieve(id);
}

const PHASE = {
  items: v.strictTuple([only({ price: text, quantity: v.optional(whole, 1) })]),
  automatic_tax: toggle,
  default_payment_method: v.optional(text),
  discounts: v.optional(v.array(only({ discount: text })), []),
  proration_behavior: v.literal('none'),
};

const UPDATE = {
  default_settings: v.optional(only({ default_payment_method: text })),
  end_behavior: v.optional(v.literal('release')),
  proration_behavior: v.literal('none'),
  phases: v.strictTuple([
    only({ ...PHASE, start_date: whole, end_date: whole }),
    only({ ...PHASE, duration: only({ interval: v.literal('month'), interval_count: v.optional(v.literal(1)) }) }),
  ]),
};

/** A subscription loses whatever its phase leaves out. For the present phase, that happens at once. */
function updateSchedule(call: Call<ParamsOf<typeof UPDATE>>) {
  const { account, params } = call;
  const [present, next] = params.phases;
  return changeSchedule(call, (change, subscription, schedule) => {
    const cardOf = (id?: string) => attachedCard(change.customer, id, 'default_payment_method');
    const { default_settings: settings } = params;
    const defaults = { ...schedule.defaults, ...(settings && { cardId: cardOf(settings.default_payment_method) }) };

    function termsOf(phase: ParamsOf<typeof PHASE>): Phase {
      const unknown = phase.discounts.find(({ discount }) => discount !== subscription.discount?.id);
      if (unknown) throw missing(unknown.discount, 'phases[discounts]');
      return {
        cardId: cardOf(phase.default_payment_method) ?? defaults.cardId,
        keepsDiscount: phase.discounts.length > 0,
        tax: phase.automatic_tax?.enabled ?? defaults.tax,
        quantity: phase.items[0].quantity,
      };
    }

    const { keepsDiscount, ...terms } = termsOf(present);
    const nextTerms = termsOf(next);
    const offer = account.offerOf(
      priceToSell(account, next.items[0].price, 'phases[1][items][0][price]', nextTerms.tax),
    );
    const presentPrice = account.find('price', present.items[0].price, 'phases[0][items][0][price]');
    const { first, second } = schedule;
    const { start } = second && second.start <= change.now ? second : first;
    const end = present.end_date;
    forbid(present.start_date !== start, 'You can not modify the start date of the current phase.');
    forbid(!sells(presentPrice, subscription.offer), 'This would change the price at once.');
    forbid(end !== subscription.periodEnd, 'The stand-in switches at the end of the period only.');
    forbid(
      offer.cycle !== 'monthly' || subscription.offer.cycle !== 'annual',
      'The stand-in schedules only a switch from annual to monthly.',
    );

    Object.assign(subscription, terms, keepsDiscount ? {} : { discount: null });
    scheduleSwitch(change, subscription, offer, nextTerms);
    schedule.defaults = defaults;
    schedule.first = { offer: subscription.offer, start, end, cardId: cardOf(present.default_payment_method) };
    schedule.second = { offer, start: end, end: monthsAfter(end, 1), cardId: cardOf(next.default_payment_method) };
  });
}

const releaseSchedule = (call: Call) =>
  changeSchedule(call, (change, subscription, schedule) => {
    scheduleSwitch(change, subscription, subscription.offer);
    schedule.isReleased = true;
  });

export const scheduleRoutes = {
  'POST /subscription_schedules': route(
    'SubscriptionScheduleCreateParams',
    { from_subscription: text },
    createSchedule,
  ),
  'GET /subscription_schedules/:id': route('SubscriptionScheduleRetrieveParams', {}),
  'POST /subscription_schedules/:id': route('SubscriptionScheduleUpdateParams', UPDATE, updateSchedule),
  'POST /subscription_schedules/:id/release': route(
    'SubscriptionScheduleReleaseParams',
    { preserve_cancel_date: v.literal(true) },
    releaseSchedule,
  ),
};
