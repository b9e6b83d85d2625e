import { subscriptionsOf } from '../auditor/provider.ts';
import { DAY, GRACE, HOUR, MINUTE } from '../auditor/terms.ts';
import { oneOf } from '../history.ts';
import { ask, command, leadUp } from './as-writer.ts';

// Several acts in one step. Each leads to a state that single steps reach too seldom, and the next steps take it up.

const sync = (stage, person) => ask('sync', 'syncUserBilling')(stage, person)();

/** `act` gets the writer's running subscription, with the id of its customer. */
const scene = (weight, applies, act) =>
  command(weight, (stage, person, pick) => {
    const customer = stage.auditor.customersOf(person.writer).at(-1);
    const subscription = subscriptionsOf(customer ? [customer] : []).find((each) => each.running && applies(each));
    if (!subscription || person.writer.deletion) return null;
    return async () => {
      await act({ stage, person, pick }, { ...subscription, customerId: customer.id });
      if ((pick >> 12) % 3 > 0) sync(stage, person);
    };
  });

const renews = ({ cancelAt, failed, held, paidUntil, periodEnd }) =>
  !cancelAt && !failed && !held && paidUntil === periodEnd;

export const scenes = {
  'a renewal fails': scene(4, renews, async ({ stage, pick }, { customerId, periodEnd }) => {
    stage.atProvider((sandbox) => (pick % 3 === 0 ? sandbox.requireConfirmation : sandbox.failNextRenewal)(customerId));
    await stage.network.moveClock(periodEnd + oneOf([HOUR, 2 * HOUR, 5 * DAY, GRACE], pick >> 2));
  }),

  'the grace ends just after the card is replaced': scene(
    6,
    ({ failed }) => failed,
    async ({ stage, person }, { customerId, paidUntil }) => {
      await stage.network.moveClock(Math.max(stage.now(), paidUntil + GRACE));
      if (!person.writer.deletion) stage.atProvider((sandbox) => sandbox.updateCard(customerId));
    },
  ),

  'cancel in the hour before a charge': scene(
    2,
    renews,
    async ({ stage, person, pick }, { id, periodEnd, nextCycle }) => {
      await stage.network.moveClock(periodEnd + oneOf([17 * MINUTE, HOUR - 1], pick));
      const data = { subscriptionId: id };
      const isOnTheirPage = person.writer.plan?.subscription?.id === id;
      if (isOnTheirPage && (nextCycle || pick % 3 === 0)) {
        return stage.ask(person, { command: 'cancel', ...data }, 'cancelUserSubscription', data);
      }
      const present = subscriptionsOf(stage.auditor.customersOf(person.writer)).find((each) => each.id === id);
      if (!present.running || present.nextCycle) return;
      stage.atProvider((sandbox) => sandbox.cancelInPortal(id));
      person.writer.cancellations.push({ ...data, at: stage.now() });
      await stage.network.moveClock(stage.now() + oneOf([0, HOUR], pick >> 4));
    },
  ),

  'a pause outlasts the paid time': scene(1, renews, async ({ stage, person, pick }, { id, periodEnd }) => {
    stage.atProvider((sandbox) => sandbox.pauseCollection(id, true), person.writer);
    if (pick % 2 === 0) await leadUp(stage, () => sync(stage, person));
    await stage.network.moveClock(periodEnd + oneOf([GRACE, 20 * DAY, 45 * DAY], pick >> 2));
  }),

  'the first renewal after a hold fails': scene(
    12,
    ({ paused }) => paused,
    async ({ stage, person, pick }, { id, customerId, periodEnd }) => {
      await leadUp(stage, () => sync(stage, person));
      stage.atProvider((sandbox) => {
        if (sandbox.customer(id).subscriptions.find((each) => each.id === id).endedAt !== null) return;
        sandbox.pauseCollection(id, false);
        (pick % 3 === 0 ? sandbox.requireConfirmation : sandbox.failNextRenewal)(customerId);
      });
      await stage.network.moveClock(periodEnd + oneOf([HOUR, 5 * DAY], pick >> 2));
    },
  ),

  'a dispute of a payment for Pro is lost': scene(
    1,
    ({ periods }) => periods.at(-1).charge?.kept && periods.at(-1).charge.disputes.length === 0,
    ({ stage }, { periods }) =>
      stage.atProvider((sandbox) => sandbox.closeDispute(sandbox.openDispute(periods.at(-1).charge.id), 'lost')),
  ),

  'two subscriptions run unseen': scene(
    2,
    () => true,
    async ({ stage, pick }, { id, customerId }) => {
      const secondId = stage.atProvider((sandbox) =>
        sandbox.createSubscription(customerId, oneOf(['pro-monthly', 'pro-annual'], pick)),
      );
      if ((pick >> 1) % 4 === 0) stage.atProvider((sandbox) => sandbox.failNextRenewal(customerId));
      await stage.network.moveClock(stage.now() + oneOf([HOUR, 10 * DAY, 33 * DAY], pick >> 3));
      const endedId = oneOf([id, secondId, null], pick >> 7);
      if (endedId) stage.atProvider((sandbox) => sandbox.endInDashboard(endedId));
    },
  ),
};
