import { memoryTokens } from '#adapters/memory/module.ts';
import { createServer } from '#core/server/server.ts';
import { createWorld, GATEWAY_SECRET } from '#tests/support/world.ts';
import { createAuditor } from '../auditor/auditor.ts';
import { schedulerFor } from '../history.ts';
import { createNetwork } from '../network.ts';
import { watchedPorts } from './watched-ports.ts';

/** A world, the people in it, and the ways in which a command can act on it. */
export async function createStage(history, count, trace) {
  const world = createWorld({ start: new Date(history.startMs), seed: history.seed });
  const { sandbox, clock } = world;
  const directory = world.container.get(memoryTokens.directory);
  const now = () => clock.now().getTime();
  const network = createNetwork(await schedulerFor(history), clock, count);
  const auditor = createAuditor({ recordOf: sandbox.customer, now, count: (outcome) => count('outcome', outcome) });
  const webhooks = [];

  function signUp(address, verified) {
    const user = world.newUser({ email: address.email, verified });
    const writer = auditor.signedUp(user.uid, address, verified);
    address.person = { user, writer, requestIds: [], desktop: null, quote: null };
  }

  const addresses = Array.from({ length: history.actors }, (_, index) => ({ email: `writer${index}@example.com` }));
  addresses.forEach((address, index) => signUp(address, (history.seed >> (index + 8)) % 2 === 0));

  /** Starts a call on a server instance of its own, so that each port call is known to be that call's. */
  function start(facts, work, onResult?) {
    const call = { fault: stage.fault, ...facts };
    auditor.asked(call);
    const server = createServer(watchedPorts(world.ports, network, auditor, call));
    network.start(
      call,
      () => work(server),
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
    addresses,
    now,
    signUp,
    start,
    /** The fault that the present step's call is to meet. */
    fault: null,

    /** Calls a function as a person, from their browser unless `facts` names another session. */
    ask(person, facts, name, data = null, onResult?) {
      const { idToken, session } = facts.idToken ? facts : browserSession(person);
      const caller = { idToken, gatewaySecret: null, origin: null };
      start({ writer: person.writer, ...facts, session }, (server) => server.dispatch(name, caller, data), onResult);
    },

    askAsGateway(facts, name, data) {
      const caller = { idToken: null, gatewaySecret: GATEWAY_SECRET, origin: null };
      start(facts, (server) => server.dispatch(name, caller, data));
    },

    /** A desktop keeps its first sign-in, and trades it for a new token whenever it needs one. */
    desktopSession(person) {
      const stored = directory.byUid(person.user.uid);
      person.desktop ??= { session: person.writer.sessions++, at: Math.max(now(), stored.sessionsValidFromMs) };
      return {
        session: person.desktop.session,
        idToken: directory.session(stored, 'custom', person.desktop.at).idToken,
      };
    },

    /** Something that the buyer, the bank or the dashboard does to the provider. */
    atProvider(act) {
      act(sandbox);
      auditor.providerChanged();
    },

    /** The events that the provider has yet to deliver. */
    webhooks() {
      webhooks.push(...sandbox.takeEvents());
      return webhooks;
    },
  };
  return stage;
}
