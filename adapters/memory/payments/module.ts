import { ContainerModule } from 'inversify';
import { token, tokens } from '#adapters/tokens.ts';
import type { Offer } from '#ports/server/payments.ts';
import type { ServerConfig } from '#ports/server/server-ports.ts';
import type { ShelvesPort } from '#ports/server/shelf.ts';
import type { ClockPort, IdsPort } from '#ports/server/system.ts';
import { createSandboxPayments, type SandboxPayments } from './sandbox-payments.ts';

export const sandboxPaymentsToken = token<SandboxPayments>('sandboxPayments');

export const sandboxPaymentsModule = (catalogue: Offer[]): ContainerModule =>
  new ContainerModule(({ bind }) => {
    bind(sandboxPaymentsToken)
      .toResolvedValue(
        (shelves: ShelvesPort, clock: ClockPort, ids: IdsPort, config: ServerConfig) =>
          createSandboxPayments({ shelves, clock, ids, catalogue, origin: config.origins[0] }),
        [tokens.shelves, tokens.clock, tokens.ids, tokens.config],
      )
      .inSingletonScope();
    bind(tokens.payments)
      .toResolvedValue((sandbox: SandboxPayments) => sandbox.port, [sandboxPaymentsToken])
      .inSingletonScope();
  });
