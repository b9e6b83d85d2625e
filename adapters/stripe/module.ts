import { ContainerModule } from 'inversify';
import { tokens } from '#adapters/tokens.ts';
import type { LogPort } from '#ports/log.ts';
import { lazyStripePayments, type StripeOptions } from './lazy-payments.ts';

export const stripeModule = (options: StripeOptions): ContainerModule =>
  new ContainerModule(({ bind }) => {
    bind(tokens.payments)
      .toResolvedValue((log: LogPort) => lazyStripePayments(options, log), [tokens.log])
      .inSingletonScope();
  });
