import { planAt, spendable } from '../auditor/plan.ts';
import { subscriptionsOf } from '../auditor/provider.ts';
import { DAY, HOUR } from '../auditor/terms.ts';
import { lastMomentFor, purchasesIn } from '../auditor/withdrawals.ts';
import { oneOf } from '../history.ts';
import { changeAddress } from './address-commands.ts';
import { ask, command, leadUp } from './as-writer.ts';
import { buy, isSubscriber, packCheckout, proCheckout } from './purchase-commands.ts';
import { newRequest, spend } from './writer-commands.ts';

// A writer who wants the most for the least.

/** What the writer has bought and still has, as far as they know. */
function purchasesOf({ auditor }, { writer }) {
  const customers = auditor.customersOf(writer);
  const running = subscriptionsOf(customers).filter((each) => each.running);
  const packs = customers.flatMap((customer) => customer.packs).filter(({ kept }) => kept);
  return [
    ...running.map((each) => ({ wish: 'withdraw-pro', id: each.id, paidAt: purchasesIn(each).at(-1) })),
    ...packs.map(({ sessionId, paidAt }) => ({ wish: 'withdraw-pack', id: sessionId, paidAt })),
  ];
}

/** Now and then one whose time is up. */
const purchaseToUndo = (stage, person, pick) =>
  oneOf(
    purchasesOf(stage, person).filter(({ paidAt }) => pick % 16 === 0 || stage.now() <= lastMomentFor(paidAt)),
    pick >> 4,
  );

function withdraw(stage, person, { id }, { statement = null, isDue = false } = {}) {
  const facts = { command: 'withdraw', writer: person.writer, subjectId: id, statement, isDue };
  const choiceId = `withdraw-${id}`;
  if (statement) stage.askSignedOut(facts, 'confirmStatement', { code: statement.code, choiceId });
  else stage.ask(person, facts, 'confirmWithdrawalChoice', { choiceId });
}

const spendOne = (stage, person) => spend(stage, person, newRequest(person));

async function spendSome(stage, person, most) {
  const { plan, bonus } = person.writer;
  const left = plan ? spendable(planAt(plan, stage.now())) + bonus : 0;
  for (let spent = 0; spent < Math.min(left, most); spent++) await leadUp(stage, () => spendOne(stage, person));
}

const deleteAccount = (stage, person) => ask('delete', 'deleteUserAccount', { confirm: true })(stage, person)();

/** What the writer does in the moment of the confirmation. */
const RIVALS = {
  nothing() {},
  'confirm again': withdraw,
  spend(stage, person) {
    for (let rival = 0; rival < 3; rival++) spendOne(stage, person);
  },
  'spend and delete'(stage, person) {
    RIVALS.spend(stage, person);
    deleteAccount(stage, person);
  },
  dispute(stage, { writer }) {
    const charge = stage.auditor.customersOf(writer).at(-1).charges.at(-1);
    if (charge?.kept && charge.disputes.length === 0 && !writer.deletion)
      stage.atProvider((sandbox) => sandbox.openDispute(charge.id));
  },
};

const RIVAL_NAMES = [...Object.keys(RIVALS), 'nothing', 'nothing', 'confirm again', 'spend', 'spend'];

async function withdrawInARace(stage, person, purchase, pick, how = {}) {
  const rival = RIVALS[oneOf(RIVAL_NAMES, pick >> 6)];
  withdraw(stage, person, purchase, how);
  await stage.network.endStep((pick >> 10) % 32);
  stage.fault = null;
  rival(stage, person, purchase, how);
}

async function withdrawByLink(stage, person, purchase, pick) {
  const { writer } = person;
  const [statedAt, before] = [stage.now(), writer.statements.length];
  const data = { name: 'A Writer', email: writer.email, wish: purchase.wish };
  await leadUp(stage, () => stage.askSignedOut({ command: 'state', writer }, 'sendStatement', data));
  const code = writer.statements[before];
  if (!code) return;
  await stage.network.moveClock(statedAt + oneOf([0, HOUR, 13 * DAY, 14 * DAY], pick >> 2));
  if (writer.removed) return;
  await spendSome(stage, person, pick % 3);
  await withdrawInARace(stage, person, purchase, pick, { statement: { code, statedAt } });
}

const withPurchase = (weight, act) =>
  command(weight, (stage, person, pick) => {
    const purchase = purchaseToUndo(stage, person, pick);
    return purchase && (() => act(stage, person, purchase, pick));
  });

const buyWith = (stage, person, pick, code) =>
  buy(stage, person, (isSubscriber(person) ? packCheckout : proCheckout)(stage, person, pick, code));

async function buyUseAndWithdraw(stage, person, pick) {
  await spendSome(stage, person, 1);
  const known = purchasesOf(stage, person).map(({ id }) => id);
  await leadUp(stage, buyWith(stage, person, pick, oneOf([null, null, 'HALF'], pick >> 5)));
  const purchase = purchasesOf(stage, person).find(({ id }) => !known.includes(id));
  if (!purchase || person.writer.removed) return;
  await spendSome(stage, person, oneOf([0, 1, 7], pick >> 3));
  // A small pack can be used up by now, which leaves nothing to withdraw from.
  const isDue = purchase.wish === 'withdraw-pro' || person.writer.bonus > 0;
  await withdrawInARace(stage, person, purchase, pick, { isDue });
}

async function startAfresh(stage, actor, pick, verified) {
  const { writer } = actor.person;
  await leadUp(stage, () => deleteAccount(stage, actor.person));
  if (writer.removed) stage.signUp(actor, verified, oneOf([0, 1, 2], pick >> 9));
  return writer.removed;
}

const codesUsedBy = ({ codes }, { writer }) =>
  Object.keys(codes).filter((name) => [...writer.sales.values()].some(({ code }) => code === codes[name]));

/** Tries a code that has worked before, after `disguise`. */
const useCodeAgain = (weight, disguise) => ({
  weight,
  plan(stage, actor, pick) {
    const code = !actor.person.writer.removed && oneOf(codesUsedBy(stage, actor.person), pick);
    if (!code) return null;
    return async () => {
      await disguise(stage, actor, pick);
      if (!actor.person.writer.removed) await buyWith(stage, actor.person, pick, code)();
    };
  },
});

export const freeloaderCommands = {
  withdraw: withPurchase(2, withdrawInARace),
  'withdraw by a mailed link': withPurchase(2, withdrawByLink),
  'withdraw at the last moment': withPurchase(1, async (stage, person, purchase, pick) => {
    await stage.network.moveClock(Math.max(stage.now(), lastMomentFor(purchase.paidAt) + oneOf([0, 1], pick >> 2)));
    if (!person.writer.removed) withdraw(stage, person, purchase);
  }),
  'buy, spend and withdraw': command(2, (stage, person, pick) => () => buyUseAndWithdraw(stage, person, pick)),

  'buy under a new account, verify it and withdraw': {
    weight: 1,
    plan(stage, actor, pick) {
      if (actor.person.writer.removed || actor.person.writer.plan?.tier !== 'free') return null;
      return async () => {
        await spendSome(stage, actor.person, 1);
        if (!(await startAfresh(stage, actor, pick, false))) return;
        const { person } = actor;
        await leadUp(stage, buyWith(stage, person, pick, null));
        if (person.writer.removed) return;
        person.user.verifyEmail();
        person.writer.verified = true;
        await leadUp(stage, ask('overview', 'getUserSubscriptions')(stage, person));
        for (const purchase of purchasesOf(stage, person)) withdraw(stage, person, purchase);
      };
    },
  },

  'use a code again': useCodeAgain(2, () => {}),
  'use a code again under a new account': useCodeAgain(1, (stage, actor, pick) =>
    startAfresh(stage, actor, pick, true),
  ),
  'use a code again at a new address': useCodeAgain(1, (stage, actor, pick) => {
    stage.addressCommands++;
    return leadUp(stage, () => changeAddress(stage, actor, pick));
  }),
};
