import { getFunctions, httpsCallable } from 'firebase/functions';
import { CALLABLE_TIMEOUT_MS, parseResult } from '#ports/callables.ts';
import type { BillingPort } from '#ports/client/billing.ts';
import type { Connection } from './connection.ts';
import { fromFunctionError } from './errors.ts';

export function firebaseBilling(connection: Connection): BillingPort {
  const functions = getFunctions(connection.app, connection.functionsRegionOrUrl);
  return {
    async call(name, request) {
      try {
        await connection.ready();
        const { data } = await httpsCallable(functions, name, { timeout: CALLABLE_TIMEOUT_MS })(request);
        return parseResult(name, data);
      } catch (error) {
        throw fromFunctionError(error);
      }
    },
  };
}
