import { hasCode } from '#ports/errors.ts';

interface Details {
  type?: 'api_error' | 'card_error' | 'idempotency_error';
  code?: string | undefined;
  decline_code?: string;
  param?: string;
}

/** An error in Stripe's form. */
export class Refusal extends Error {
  status: number;
  details: object;
  /** True if no state of the account would have made the request right. */
  isMisuse: boolean;

  constructor(status: number, message: string, details: Details = {}, isMisuse = false) {
    super(message);
    const docUrl = details.code && `https://stripe.com/docs/error-codes/${details.code.replaceAll('_', '-')}`;
    this.status = status;
    this.details = { type: 'invalid_request_error', message, ...details, doc_url: docUrl };
    this.isMisuse = isMisuse;
  }
}

/** An unknown id is a 404 in the path, and a 400 in a parameter. */
export const missing = (id: string, param = 'id') =>
  new Refusal(param === 'id' ? 404 : 400, `No such object: '${id}'`, { code: 'resource_missing', param });

export const declined = () =>
  new Refusal(402, 'Your card was declined.', {
    type: 'card_error',
    code: 'card_declined',
    decline_code: 'generic_decline',
  });

export const unconfirmed = (code: string) =>
  new Refusal(402, 'The cardholder has to confirm this payment.', { type: 'card_error', code });

/** For what the object's present state forbids. */
export function refuseIf(condition: unknown, message: string, code?: string): void {
  if (condition) throw new Refusal(400, message, { code });
}

export const misuse = (message: string) => new Refusal(400, message, {}, true);

/** For a rule between fields, which the SDK's types cannot express. */
export function forbid(condition: unknown, message: string): void {
  if (condition) throw misuse(message);
}

/** Looks up the id that a parameter holds. */
export function named<Found>(param: string, id: string, find: (id: string) => Found): Found {
  try {
    return find(id);
  } catch (error) {
    throw hasCode(error, 'not-found') ? missing(id, param) : error;
  }
}
