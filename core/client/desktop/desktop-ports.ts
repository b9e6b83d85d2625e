import type { BillingPort } from '#ports/client/billing.ts';
import type { ClientPorts } from '#ports/client/client-ports.ts';
import type { IdsPort } from '#ports/server/system.ts';

export interface DesktopPorts extends ClientPorts {
  ids: Pick<IdsPort, 'random'>;
  /** The server's functions, called with this ID token in place of the desktop's own. */
  billingAs: (idToken: string) => BillingPort;
}
