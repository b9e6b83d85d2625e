import * as subscriptions from '#adapters/memory/payments/subscriptions.ts';
import { monthsAfter } from '#adapters/memory/payments/time.ts';
import { attachedSchedule, priceOf } from './account.ts';
import { customerToList, pageOf } from './lists.ts';
import { forbid, refuseIf } from './refusals.ts';
import { withPrefix } from './views.ts';

function listSubscriptions({ account, views, params }) {
  const all = customerToList(account, params.customer).subscriptions;
  const found = params.status === 'all' ? all : all.filter((each) => each.status !== 'canceled');
  return pageOf(found, params, ({ id }) => views.retrieve(id));
}

/** The offer that an update, or its preview, moves the subscription to. */
function upgradeOf({ account, views }, id: string, { items, billing_cycle_anchor: anchor, ...details }) {
  const resetsAnchor = anchor?.type === 'now';
  const isClassic = views.retrieve(id).billing_mode.type === 'classic';
  forbid(resetsAnchor && details.proration_date, 'You cannot specify `proration_date` when `billing_cycle_anchor=now`');
  forbid(!resetsAnchor && !isClassic, 'In the flexible billing mode, a new interval does not start a new period.');
  forbid(details.proration_behavior !== 'always_invoice', 'The stand-in changes a price only with `always_invoice`.');
  forbid(items[0].id !== withPrefix('si', id), 'Without its `id`, an item is added beside the old one.');
  return account.find(items[0].price).offer;
}

function updateSubscription(request) {
  const { account, views, id, params } = request;
  const { cancel_at: cancelAt, cancel_at_period_end: atPeriodEnd } = params;
  const offer = params.items && upgradeOf(request, id, params);
  forbid(
    cancelAt !== undefined && atPeriodEnd !== undefined,
    'You may only specify one of: cancel_at, cancel_at_period_end.',
  );
  forbid(offer && params.payment_behavior !== 'error_if_incomplete', 'A declined card would leave the price changed.');
  account.changeRecord('subscriptions', id, (change, subscription) => {
    refuseIf(subscription.endedAt !== null, 'A canceled subscription can only update its cancellation_details.');
    refuseIf(attachedSchedule(account, subscription), 'The subscription is managed by a subscription schedule.');
    if (offer) subscriptions.switchNow(change, subscription, offer, params.proration_date ?? change.now);
    if (atPeriodEnd) subscriptions.scheduleCancellation(change, subscription, 'api');
    // Clearing the field that is not set changes nothing.
    const isCleared = subscription.cancelAtPeriodEnd ? atPeriodEnd === false : cancelAt === '';
    if (isCleared) subscriptions.undoCancellation(change, subscription);
  });
  return views.retrieve(id);
}

function cancelSubscription({ account, views, id }) {
  account.changeRecord('subscriptions', id, (change, subscription) => {
    refuseIf(subscription.endedAt !== null, `No such subscription: '${id}'`, 'resource_missing');
    subscriptions.endSubscription(change, subscription);
  });
  return views.retrieve(id);
}

function previewInvoice(request) {
  const { account, views, params } = request;
  const details = params.subscription_details;
  const [, subscription] = account.record('subscriptions', params.subscription);
  const creditCents = subscriptions.unusedCents(subscription, details.proration_date ?? account.now());
  return views.view('invoice', { amount_due: upgradeOf(request, subscription.id, details).amountCents - creditCents });
}

function createSchedule({ account, views, params: { from_subscription: id, ...others } }) {
  forbid(Object.keys(others).length > 0, 'You cannot set anything else with `from_subscription`.');
  const [, subscription] = account.record('subscriptions', id);
  refuseIf(attachedSchedule(account, subscription), 'The subscription is already attached to a schedule.');
  const items = [{ price: priceOf(account, subscription.offer).id }];
  const phases = [{ items, start_date: subscription.periodStart, end_date: subscription.periodEnd }];
  account.schedules.set(id, { id: withPrefix('sched', id), status: 'active', phases });
  return views.schedule(id);
}

const changeSchedule =
  (work) =>
  ({ account, views, id, params }) => {
    const subscriptionId = withPrefix('sub', id);
    account.changeRecord('subscriptions', subscriptionId, (change, subscription) => {
      const schedule = attachedSchedule(account, subscription);
      refuseIf(!schedule, 'You cannot change a subscription schedule that is currently in the `released` status.');
      subscriptions.scheduleSwitch(change, subscription, work({ account, schedule, subscription, params }));
    });
    return views.schedule(subscriptionId);
  };

function setPhases({ account, schedule, subscription, params }) {
  const [current, next] = params.phases;
  const [present] = schedule.phases;
  forbid(current.start_date !== present.start_date, 'You can not modify the start date of the current phase.');
  forbid(current.items[0].price !== present.items[0].price, 'This would change the price at once.');
  forbid(current.end_date !== subscription.periodEnd, 'The stand-in switches at the end of the period only.');
  forbid(params.end_behavior === 'cancel', 'This would end the subscription after its last phase.');
  forbid(!next.default_payment_method, 'A phase with no payment method unsets it on the subscription.');
  const items = [{ price: next.items[0].price }];
  schedule.phases = [present, { items, start_date: current.end_date, end_date: monthsAfter(current.end_date, 1) }];
  return account.find(items[0].price).offer;
}

function release({ schedule, subscription }) {
  schedule.status = 'released';
  return subscription.offer;
}

export const subscriptionRoutes = {
  'GET /subscriptions': ['SubscriptionListParams', listSubscriptions],
  'GET /subscriptions/:id': ['SubscriptionRetrieveParams'],
  'POST /subscriptions/:id': ['SubscriptionUpdateParams', updateSubscription],
  'DELETE /subscriptions/:id': ['SubscriptionCancelParams', cancelSubscription],
  'POST /invoices/create_preview': ['InvoiceCreatePreviewParams', previewInvoice],
  'POST /subscription_schedules': ['SubscriptionScheduleCreateParams', createSchedule],
  'GET /subscription_schedules/:id': ['SubscriptionScheduleRetrieveParams'],
  'POST /subscription_schedules/:id': ['SubscriptionScheduleUpdateParams', changeSchedule(setPhases)],
  'POST /subscription_schedules/:id/release': ['SubscriptionScheduleReleaseParams', changeSchedule(release)],
};
