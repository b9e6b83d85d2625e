import { AppError } from '#ports/errors.ts';
import { createUseCases, portsOver } from '../support/client.ts';
import { EMAIL, PASSWORD } from './tab.ts';

const OFFLINE = { auth: 'auth/network-request-failed', functions: 'internal', documents: 'unavailable' };
const NEEDS_NO_NETWORK = /^(watch|while|signOut$)/;

/** A tab whose network loses one request, or its answer, and may then stay down. */
export function openFlakyTab(world) {
  const ports = world.newClient({ chooseAccount: async () => ({ email: EMAIL, name: 'Mara Voss' }) });
  const network = { fault: null, down: false };
  const flaky = (port) =>
    new Proxy(ports[port], {
      get: (target, method: string) => {
        if (NEEDS_NO_NETWORK.test(method)) return target[method];
        return async (...args) => {
          const { fault } = network;
          if (fault && fault.request === (method === 'call' ? args[0] : method)) {
            Object.assign(network, { fault: null, down: fault.staysDown });
            if (fault.lost === 'answer') await arrive(target, method, args);
            await fault.meanwhile?.();
          } else if (!network.down) return target[method](...args);
          throw new AppError(OFFLINE[port], 'Could not reach the server.');
        };
      },
    });

  /** These two would store the new session that their answer holds, so another client makes them. */
  async function arrive(target, method, args) {
    if (method !== 'createAccount' && method !== 'changePassword') return target[method](...args);
    const { auth } = world.newClient();
    if (method === 'changePassword') await auth.signInWithPassword(EMAIL, PASSWORD);
    return auth[method](...args);
  }

  const wrapped = { ...ports, auth: flaky('auth'), ...portsOver(flaky('functions')), documents: flaky('documents') };
  return { ...createUseCases(wrapped), world, ports, network };
}
