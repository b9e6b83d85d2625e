import type { LogPort } from '../log.ts';
import type { AuthPort } from './auth.ts';
import type { BillingPort } from './billing.ts';
import type { DocumentStorePort } from './document-store.ts';
import type { CallablePort, FunctionsPort } from './functions.ts';

/** What a composition root supplies. */
export interface ClientAdapters {
  auth: AuthPort;
  documents: DocumentStorePort;
  functions: FunctionsPort;
  log: LogPort;
  /** The time zone that the device is in now. */
  timeZone: () => string;
}

/** What the browser's and the desktop's use cases pick from. */
export interface ClientPorts extends Omit<ClientAdapters, 'functions'> {
  billing: BillingPort;
  /** Spends credits. */
  credits: CallablePort<'credits'>;
  /** Mints a desktop's sign-in token, and ends sessions. */
  sessions: CallablePort<'sessions'>;
  /** Exports and deletes the account, and changes its address and its ways to sign in. */
  account: CallablePort<'account'>;
  /** Signs computers in and out, and lists them. */
  devices: CallablePort<'devices'>;
  /** What the sign-in page says if this session ends. It is dropped when a call shows that the session is alive. */
  signOutNotice: {
    get: () => string | null;
    set: (notice: string | null) => void;
    /** The answer that explains a sign-out can come after the one that caused it. */
    subscribe: (listener: () => void) => () => void;
  };
  /** For `connectConsole`, which brings the table of the operator's calls. */
  admin: Pick<FunctionsPort, 'callAt'>;
}
