import { oneOf } from '../history.ts';

const TASKS = ['brainstorm', 'character', 'dialogue', null];

/** A command of someone who still has an identity. `plan` gets the stage, the person and a number to choose with. */
const command = (weight, plan, essential = false) => ({
  weight,
  essential,
  plan: (stage, { person }, pick) => !person.writer.removed && plan(stage, person, pick),
});

const ask = (name, callable, data?) => (stage, person) => () => stage.ask(person, { command: name }, callable, data);

function spend(stage, person, requestId, session = {}) {
  const task = oneOf(TASKS, person.requestIds.length);
  stage.ask(person, { command: 'spend', requestId, ...session }, 'spendCredit', { requestId, task });
}

function newRequest({ requestIds }) {
  // Two writers use the same ids, and some ids need escaping.
  requestIds.push(`${oneOf(['r', 'a/b', 'é.'], requestIds.length)}${requestIds.length}`);
  return requestIds.at(-1);
}

const recentRequest = ({ requestIds }, pick) => oneOf(requestIds.slice(-4), pick);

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
    quotedAt: quote.quotedAt,
  });
}

/** The preview goes through undisturbed, so that the step's fault and its rivals meet the confirmation. */
const previewAndSwitch = (pricingId, applies) => (stage, person) => {
  const showPreview = preview(pricingId, applies)(stage, person);
  if (!showPreview) return null;
  return async () => {
    const { fault } = stage;
    person.quote = stage.fault = null;
    showPreview();
    await stage.network.endStep(Infinity);
    stage.fault = fault;
    if (person.quote) confirmSwitch(stage, person);
  };
};

const isMonthly = ({ cycle }) => cycle === 'monthly';

export const writerCommands = {
  'open the plan page': command(4, ask('overview', 'getUserSubscriptions'), true),
  'return from a checkout': command(5, ask('sync', 'syncUserBilling')),

  spend: command(8, (stage, person) => () => spend(stage, person, newRequest(person)), true),
  'spend from the desktop': command(3, (stage, person) => () => {
    spend(stage, person, newRequest(person), stage.desktopSession(person));
  }),
  'retry a request': command(
    4,
    (stage, person, pick) => person.requestIds.length > 0 && (() => spend(stage, person, recentRequest(person, pick))),
  ),
  'spend the plan credits, then race for more': command(1, (stage, person, pick) => {
    const left = person.writer.plan?.credits;
    // A hundred requests take as long as the rest of a history, so most of those are left out.
    if (!(left <= 15 || (left && pick % 16 === 0))) return null;
    return async () => {
      const { fault } = stage;
      const session = { session: person.writer.sessions++, idToken: person.user.idToken() };
      stage.fault = null;
      for (let spent = 1; spent < left; spent++) {
        spend(stage, person, newRequest(person), session);
        await stage.network.endStep(Infinity);
      }
      stage.fault = fault;
      for (let rival = 0; rival < 3; rival++) spend(stage, person, newRequest(person), session);
    };
  }),
  'release a credit': command(4, (stage, person, pick) => {
    const { writer } = person;
    const requestId = recentRequest(person, pick);
    const data = { uid: writer.uid, requestId };
    return requestId && (() => stage.askAsGateway({ command: 'release', writer, requestId }, 'releaseCredit', data));
  }),

  'open a Pro checkout': command(
    14,
    (stage, person, pick) =>
      (!person.writer.plan?.subscription || pick % 7 === 0) &&
      ask('pro checkout', 'createProPurchaseSession', {
        pricingId: oneOf(['pro-monthly', 'pro-monthly', 'pro-annual'], pick),
      })(stage, person),
    true,
  ),
  'open a pack checkout': command(
    10,
    (stage, person, pick) =>
      (person.writer.plan?.subscription || pick % 20 === 0) &&
      ask('pack checkout', 'createCreditPackCheckoutSession')(stage, person),
  ),
  cancel: command(
    3,
    change('cancel', 'cancelUserSubscription', () => true),
  ),
  renew: command(
    6,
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
    6,
    previewAndSwitch('pro-annual', ({ nextCycle }) => nextCycle),
  ),

  'verify the address': command(2, (_, { user, writer }) => {
    if (writer.verified) return null;
    return () => {
      user.verifyEmail();
      writer.verified = true;
    };
  }),
  'sign out everywhere': command(
    2,
    (stage, person) => person.desktop && ask('sign out everywhere', 'signOutEverywhere')(stage, person),
  ),
  'sign the desktop in again': command(
    3,
    (_, person) => person.desktop?.session < person.writer.revokedSessions && (() => (person.desktop = null)),
  ),
  export: command(1, ask('export', 'exportUserData')),
  'delete the account': command(
    1,
    (stage, person, pick) =>
      (person.writer.customerIds.size > 0 || pick % 4 === 0) &&
      ask('delete', 'deleteUserAccount', { confirm: true })(stage, person),
  ),
  'sign up again': {
    weight: 20,
    essential: true,
    plan: (stage, address, pick) => address.person.writer.removed && (() => stage.signUp(address, pick % 3 > 0)),
  },

  'operator: grant': command(1, (stage, { writer }, pick) => {
    const grant = { email: writer.email, credits: 1 + (pick % 5), reason: 'An apology', grantedBy: 'the operator' };
    const facts = { command: 'grant', email: writer.email, credits: grant.credits, by: grant.grantedBy };
    return () => stage.start(facts, (server) => server.admin.grantCredits(grant));
  }),
  'operator: resync': command(1, (stage, { writer }) => () => {
    stage.start({ command: 'resync' }, (server) => server.admin.resyncUser(writer.email));
  }),
};
