import { memoryTokens } from '#adapters/memory/module.ts';
import { memoryStore } from '#adapters/memory/store.ts';
import { receiveWebhook } from '#core/server/billing/receive-webhook.ts';
import { createDispatch } from '#core/server/dispatch.ts';
import { deliverMail } from '#core/server/mail/deliver-mail.ts';
import { sweep } from '#core/server/sweep.ts';
import { deviceUserId } from '#ports/server/identity.ts';
import { deployTerms } from '#tests/support/example-terms.ts';
import { createWorld, GATEWAY_SECRET } from '#tests/support/world.ts';
import { createAuditor } from '../auditor/auditor.ts';
import { newInbox } from '../auditor/inboxes.ts';
import { CODES, CREDITS, FIRST_TERMS } from '../auditor/terms.ts';
import { schedulerFor } from '../history.ts';
import { createNetwork } from '../network.ts';
import { watchedPorts } from './watched-ports.ts';

/** All of these reach one inbox. */
const SPELLINGS = [
  (name) => `${name}@gmail.com`,
  (name) => `${name}+2@gmail.com`,
  (name) => `${name[0]}.${name.slice(1)}@googlemail.com`,
];

/** Terms are changed by editing the product's table. The provider's own list stays as it was. */
function setTerms({ credits, cents }) {
  Object.assign(CREDITS, credits);
  const prices = { monthlyCents: cents.monthly, annualCents: cents.annual, packCents: cents.pack };
  deployTerms({ ...credits, packCredits: credits.pack, ...prices });
}

/** Every call has a server of its own, so only the way in that it takes is built. */
const serverOn = (ports) => ({
  dispatch: (...request) => createDispatch(ports)(...request),
  receiveWebhook: (...request) => receiveWebhook(ports)(...request),
  sweep: () => sweep(ports)(),
  deliverMail: () => deliverMail(ports)(),
});

/** A world, the people in it, and the ways in which a command can act on it. */
export async function createStage(history, count, trace) {
  const { settings } = history;
  setTerms(FIRST_TERMS);
  // The product never changes what it has read, so it is spared the copies.
  const store = memoryStore((fields) => fields);
  const world = createWorld({ store, start: new Date(history.startMs), seed: history.seed, config: settings });
  const { sandbox, clock } = world;
  const directory = world.container.get(memoryTokens.directory);
  const now = () => clock.now().getTime();
  const network = createNetwork(await schedulerFor(history), clock, count);
  const auditor = createAuditor({
    recordOf: sandbox.customer,
    now,
    count: (outcome) => count('outcome', outcome),
    settings,
  });
  const webhooks = [];
  /** The latest promotion of each code. */
  const codes = {};

  async function makeCode(code, terms) {
    const { id } = await world.ports.payments.createPromotion({ code, ...terms, endsAt: null });
    codes[code] = { id, ...terms, ended: false };
  }
  for (const [code, terms] of Object.entries(CODES)) await makeCode(code, terms);

  const inboxes = {};

  /** An address, with what the auditor remembers of its inbox. */
  function placeOf(name, spelling) {
    const email = SPELLINGS[spelling](name);
    return { email, inbox: (inboxes[name] ??= newInbox()) };
  }

  function signUp(actor, verified, spelling = 0, name = actor.name) {
    const place = placeOf(name, spelling);
    const user = world.newUser({ email: place.email, verified });
    const writer = auditor.signedUp(user.uid, { ...place, verified });
    actor.person = { user, writer, requestIds: [], oldTab: null, desktop: null, quote: null };
  }

  const actors = Array.from({ length: history.actors }, (_, index) => ({ name: `writer${index}` }));
  actors.forEach((actor, index) => signUp(actor, (history.seed >> (index + 8)) % 2 === 0));

  /** Starts a call on a server instance of its own, so that each port call is known to be that call's. */
  function start(facts, work, onResult?) {
    const call = { fault: stage.fault, ...facts };
    auditor.asked(call);
    const ports = watchedPorts(world.ports, network, auditor, call);
    network.start(
      call,
      () => work(serverOn(ports), ports),
      (answer) => {
        trace?.(`  ${call.command} answered ${answer.error ? `${answer.error.code}: ${answer.error.message}` : 'ok'}`);
        auditor.answered(call, answer);
        if (!answer.error) onResult?.(answer.result);
      },
    );
  }

  /** A browser signs in again whenever time has moved or its session may have been revoked. */
  function browserSession(person) {
    const { writer, user, browser } = person;
    if (browser?.at === now() && browser.session >= writer.revocationsAsked) return browser;
    return (person.browser = { at: now(), session: writer.sessions++, idToken: user.idToken() });
  }

  const stage = {
    world,
    network,
    auditor,
    actors,
    settings,
    count,
    now,
    placeOf,
    signUp,
    start,
    codes,
    makeCode,
    /** The fault that the present step's call is to meet. */
    fault: null,
    /** The terms of each deploy, the present one last. */
    deploys: [FIRST_TERMS],
    backup: null,
    addressCommands: 0,
    /** A backup has been restored, and the operator has yet to run the audit. */
    restored: false,

    async deploy(changes) {
      // A call runs on the code of one deploy from start to end.
      await network.drain();
      stage.deploys.push({ ...stage.deploys.at(-1), ...changes });
      setTerms(stage.deploys.at(-1));
    },

    /** Calls a function as a person, from their browser unless `facts` names another session. */
    ask(person, facts, name, data = null, onResult?) {
      const { idToken, session } = facts.idToken ? facts : browserSession(person);
      const caller = { idToken, gatewaySecret: null, origin: null };
      start({ writer: person.writer, ...facts, session }, (server) => server.dispatch(name, caller, data), onResult);
    },

    askSignedOut(facts, name, data, onResult?) {
      const caller = { idToken: null, gatewaySecret: null, origin: null };
      start(facts, (server) => server.dispatch(name, caller, data), onResult);
    },

    askAsGateway(facts, name, data) {
      const caller = { idToken: null, gatewaySecret: GATEWAY_SECRET, origin: null };
      start(facts, (server) => server.dispatch(name, caller, data));
    },

    /** A tab that stays open keeps its first sign-in, and trades it for a new token whenever it needs one. */
    oldTabSession(person) {
      const stored = directory.byUid(person.user.uid);
      person.oldTab ??= { session: person.writer.sessions++, at: Math.max(now(), stored.sessionsValidFromMs) };
      return {
        session: person.oldTab.session,
        idToken: directory.session(stored, 'password', person.oldTab.at).idToken,
      };
    },

    /** A device is a user of its own at the sign-in service. It ends with the session that signed it in. */
    async signDesktopIn(person, session, { customToken, uid, deviceId }) {
      await world.container.get(memoryTokens.signIn).call('signInWithCustomToken', { token: customToken });
      person.desktop = { session, deviceId, at: now(), user: directory.byUid(deviceUserId({ uid, deviceId })) };
    },

    desktopSession: ({ desktop: { session, deviceId, user, at } }) => ({
      session,
      deviceId,
      onDesktop: true,
      idToken: directory.session(user, 'custom', at).idToken,
    }),

    /** Something that the buyer, the bank or the dashboard does to the provider. */
    atProvider(act, writer?) {
      const result = act(sandbox);
      auditor.providerChanged(writer);
      return result;
    },

    /** The events that the provider has yet to deliver. */
    webhooks() {
      webhooks.push(...sandbox.takeEvents());
      return webhooks;
    },
  };
  return stage;
}
