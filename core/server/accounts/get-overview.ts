import type { SubscriptionOverview } from '#ports/callables.ts';
import type { Identity } from '#ports/server/identity.ts';
import { overviewOf } from '../../domain/ledger/view.ts';
import { openAccount, type OpeningPorts } from './open-account.ts';

export const getOverview =
  (ports: OpeningPorts) =>
  async (user: Identity): Promise<SubscriptionOverview> =>
    overviewOf(await openAccount(ports)(user), ports.clock.billingNow());
