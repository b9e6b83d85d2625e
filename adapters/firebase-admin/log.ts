import { write } from 'firebase-functions/logger';
import type { LogPort } from '#ports/log.ts';

/** One JSON line per event, which Cloud Logging files by severity. The details are its `jsonPayload.details`. */
export const cloudLog: LogPort = {
  info: (message, details) => write({ severity: 'INFO', message, details }),
  error: (message, details) => write({ severity: 'ERROR', message, details }),
};
