import type { LogPort } from '../log.ts';
import type { AuthPort } from './auth.ts';
import type { BillingPort } from './billing.ts';
import type { DocumentStorePort } from './document-store.ts';

/** What the browser's and the desktop's use cases pick from. */
export interface ClientPorts {
  auth: AuthPort;
  documents: DocumentStorePort;
  billing: BillingPort;
  log: LogPort;
}
