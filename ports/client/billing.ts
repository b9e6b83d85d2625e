import type { CallableName, CallableOutput, CallableRequest } from '../callables.ts';

/** Calls the server's functions as the signed-in user. Failures are `AppError`s with the server's message. */
export interface BillingPort {
  call<Name extends CallableName>(name: Name, request: CallableRequest<Name>): Promise<CallableOutput<Name>>;
}
