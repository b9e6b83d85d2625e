import { DAY } from '../auditor/terms.ts';
import { oneOf } from '../history.ts';
import { centsOf, command, forPacks, forPro, reversible, running } from './at-provider.ts';

// What the operator does in the provider's dashboard.

const refundable = (chargesOf) => (customer, writer) =>
  reversible(chargesOf)(customer, writer).filter(({ refusesRefunds }) => !refusesRefunds);

const withCard = (customer, { deletion }) => (customer.newestCard && !customer.deleted && !deletion ? [customer] : []);

/** For an act that is rare in life, and would otherwise leave few subscriptions ordinary. */
const seldom = ({ plan, ...rest }) => ({
  ...rest,
  plan: (stage, actor, pick) => pick % 7 < 3 && plan(stage, actor, pick),
});

/** The provider cannot charge "this much or nothing", so no price is edited between a switch's check and its charge. */
const betweenSwitches = ({ plan, ...rest }) => ({
  ...rest,
  plan: (stage, ...others) => !stage.network.isInFlight('switch') && plan(stage, ...others),
});

const repricing = (act) =>
  betweenSwitches(
    command(1, running(), (sandbox, subscription, context) => {
      context.writer.repricedIds.add(subscription.id);
      act(sandbox, subscription, context);
    }),
  );

function refundPro(sandbox, charge, { writer, pick }) {
  const cents = centsOf(charge, pick);
  sandbox.refund(charge.id, cents);
  writer.goodwill.set(charge.id, (writer.goodwill.get(charge.id) ?? 0) + cents);
}

export const dashboardCommands = {
  'dashboard: create a subscription': command(3, withCard, (sandbox, { id }, { pick }) =>
    sandbox.createSubscription(id, oneOf(['pro-monthly', 'pro-monthly', 'pro-annual'], pick)),
  ),
  'dashboard: end a subscription': command(1, running(), (sandbox, { id }) => sandbox.endInDashboard(id)),
  'dashboard: end one of two subscriptions': command(
    12,
    (customer) => (running()(customer).length > 1 ? running()(customer) : []),
    (sandbox, { id }) => sandbox.endInDashboard(id),
  ),
  'dashboard: delete the customer': command(
    1,
    // One that a restore has lost could never be found again.
    (customer, { linkedIds }) =>
      !customer.deleted && customer.charges.length > 0 && linkedIds.includes(customer.id) ? [customer] : [],
    (sandbox, { id }) => sandbox.deleteCustomer(id),
  ),

  'dashboard: pause collection': command(
    2,
    running(({ paused }) => !paused),
    (sandbox, { id }, { pick }) => sandbox.pauseCollection(id, true, oneOf(['void', 'mark_uncollectible'], pick)),
  ),
  'dashboard: resume collection': command(
    8,
    running(({ paused }) => paused),
    (sandbox, { id }) => sandbox.pauseCollection(id, false),
  ),
  'dashboard: restart the cycle': betweenSwitches(command(2, running(), (sandbox, { id }) => sandbox.restartCycle(id))),
  'dashboard: give a trial': seldom(
    command(1, running(), (sandbox, { id, paidUntil }, { stage, pick }) =>
      sandbox.grantTrial(id, new Date(Math.max(paidUntil, stage.now()) + oneOf([10, 45], pick) * DAY)),
    ),
  ),
  'dashboard: send invoices': seldom(command(1, running(), (sandbox, { id }) => sandbox.sendInvoices(id))),
  'dashboard: mark an invoice': command(
    4,
    ({ invoices }) => invoices.filter(({ status, isRenewal }) => status === 'open' && isRenewal),
    (sandbox, { id }, { pick }) => sandbox.markInvoice(id, oneOf(['paid', 'uncollectible', 'void'], pick)),
  ),

  'dashboard: apply a coupon': repricing((sandbox, { id }, { pick }) =>
    sandbox.applyCoupon(id, oneOf([50, 100, 15], pick), oneOf(['forever', 'once', { months: 2 }], pick >> 4)),
  ),
  'dashboard: change the price': seldom(
    repricing((sandbox, { id, listCents }) => sandbox.changePrice(id, { amountCents: listCents + 100 })),
  ),
  'dashboard: change the quantity': seldom(
    repricing((sandbox, { id, odd }) => sandbox.changeQuantity(id, odd ? 1 : 2)),
  ),
  'dashboard: add a balance': seldom(
    betweenSwitches(
      command(1, withCard, (sandbox, { id }, { pick }) => sandbox.addBalance(id, oneOf([300, 2500], pick))),
    ),
  ),
  'dashboard: charge for something else': seldom(
    command(1, withCard, (sandbox, { id }) => sandbox.chargeOnce(id, 2000)),
  ),

  'dashboard: refund a pack': command(5, refundable(forPacks), (sandbox, pack, { pick }) =>
    sandbox.refund(pack.id, centsOf(pack, pick)),
  ),
  'dashboard: refund a payment for Pro': seldom(command(1, refundable(forPro), refundPro)),
};
