import { oneOf } from '../history.ts';
import { ask, command, leadUp } from './as-writer.ts';

/** The subscription on the writer's page, which may be out of date. */
const shownSubscription = ({ writer }) => writer.plan?.subscription ?? writer.plan?.lapsed?.subscription;

const change = (name, callable, applies) => (stage, person) => {
  const subscription = shownSubscription(person);
  const data = { subscriptionId: subscription?.id };
  return subscription && applies(subscription) && (() => stage.ask(person, { command: name, ...data }, callable, data));
};

const preview = (pricingId, applies) => (stage, person) =>
  person.writer.plan?.subscription &&
  applies(person.writer.plan.subscription) &&
  (() =>
    stage.ask(person, { command: 'preview' }, 'previewPlanSwitch', { pricingId }, (quote) => {
      person.quote = { ...quote, pricingId };
    }));

function confirmSwitch(stage, person) {
  const { quote } = person;
  stage.ask(person, { command: 'switch', quote }, 'switchPlan', {
    pricingId: quote.pricingId,
    subscriptionId: quote.subscriptionId,
    quotedAt: quote.quotedAt,
  });
}

const previewAndSwitch = (pricingId, applies) => (stage, person) => {
  const showPreview = preview(pricingId, applies)(stage, person);
  if (!showPreview) return null;
  return async () => {
    person.quote = null;
    await leadUp(stage, showPreview);
    if (person.quote) confirmSwitch(stage, person);
  };
};

const proCheckout = (stage, person, pick) => {
  const pricingId = oneOf(['pro-monthly', 'pro-monthly', 'pro-annual'], pick);
  return ask('pro checkout', 'createProPurchaseSession', { pricingId })(stage, person);
};

const packCheckout = ask('pack checkout', 'createCreditPackCheckoutSession');

const isSubscriber = ({ writer }) => Boolean(writer.plan?.subscription);

const hasPaid = ({ auditor }, { writer }) =>
  auditor.customersOf(writer).some(({ subscriptions }) => subscriptions.some(({ endedAt }) => endedAt === null));

const returnFromCheckout = ask('sync', 'syncUserBilling');

function payLatest(stage, { writer }, attempt?) {
  const sessionId = [...writer.checkoutsShown].at(-1);
  if (sessionId) stage.atProvider((sandbox) => sandbox.payCheckout(sessionId, attempt));
}

/** A whole purchase in one step, up to the return from the checkout. */
const buy = (stage, person, openCheckout) => async () => {
  await leadUp(stage, openCheckout);
  payLatest(stage, person);
  returnFromCheckout(stage, person)();
};

/** The first checkout is paid while the second is opening, perhaps by a method that settles later. */
const buyTwice = (stage, person, pick) => async () => {
  await leadUp(stage, proCheckout(stage, person, pick));
  await leadUp(stage, async () => {
    proCheckout(stage, person, pick >> 4)();
    await stage.network.endStep(7 + ((pick >> 8) % 5));
    payLatest(stage, person, { settleLater: (pick >> 12) % 2 === 0 });
  });
  payLatest(stage, person);
  if ((pick >> 13) % 4 > 0) returnFromCheckout(stage, person)();
};

const isMonthly = ({ cycle }) => cycle === 'monthly';

export const purchaseCommands = {
  'return from a checkout': command(2, returnFromCheckout),
  'open a Pro checkout': command(
    5,
    (stage, person, pick) => (!isSubscriber(person) || pick % 7 === 0) && proCheckout(stage, person, pick),
  ),
  'open another checkout before the first payment is known': command(
    10,
    (stage, person, pick) => !isSubscriber(person) && hasPaid(stage, person) && proCheckout(stage, person, pick),
  ),
  'open a pack checkout': command(
    3,
    (stage, person, pick) => (isSubscriber(person) || pick % 20 === 0) && packCheckout(stage, person),
  ),
  'buy Pro': command(
    7,
    (stage, person, pick) => !isSubscriber(person) && buy(stage, person, proCheckout(stage, person, pick)),
  ),
  'buy Pro in two tabs': command(3, (stage, person, pick) => !isSubscriber(person) && buyTwice(stage, person, pick)),
  'buy a pack': command(5, (stage, person) => isSubscriber(person) && buy(stage, person, packCheckout(stage, person))),
  cancel: command(
    3,
    change('cancel', 'cancelUserSubscription', () => true),
  ),
  renew: command(
    10,
    change('renew', 'reactivateUserSubscription', ({ cancelAt }) => cancelAt),
  ),

  'preview a switch': command(1, preview('pro-annual', isMonthly)),
  'confirm an earlier preview': command(3, (stage, person) => person.quote && (() => confirmSwitch(stage, person))),
  'switch to annual': command(2, previewAndSwitch('pro-annual', isMonthly)),
  'switch to monthly': command(
    4,
    previewAndSwitch('pro-monthly', (each) => !isMonthly(each) && !each.nextCycle),
  ),
  'call a switch off': command(
    10,
    previewAndSwitch('pro-annual', ({ nextCycle }) => nextCycle),
  ),
};
