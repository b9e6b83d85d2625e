import type { SubscriptionOverview } from '#ports/callables.ts';
import type { Identity } from '#ports/server/identity.ts';
import type { ServerPorts } from '#ports/server/server-ports.ts';
import { overviewOf } from '../../domain/ledger/view.ts';
import { openAccount } from './open-account.ts';

export const getOverview =
  (ports: Pick<ServerPorts, 'store' | 'clock' | 'ids'>) =>
  async (user: Identity): Promise<SubscriptionOverview> =>
    overviewOf(await openAccount(ports)(user), ports.clock.billingNow());
