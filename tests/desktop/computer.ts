import { createDesktopUseCases } from '#core/client/desktop/use-cases.ts';
import { parseResult } from '#ports/callables.ts';

/** The desktop's use cases on an in-memory world, with their ports to spy on. */
export function newComputer(world) {
  const ports = {
    ...world.newClient(),
    ids: world.ports.ids,
    billingAs: (idToken) => ({
      call: async (name, request) => parseResult(name, await world.dispatch(name, idToken, request)),
    }),
  };
  return { ...createDesktopUseCases(ports), ports };
}
