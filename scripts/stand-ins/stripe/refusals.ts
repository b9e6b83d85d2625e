/** An error in Stripe's words. */
export class Refusal extends Error {
  status: number;
  details: object;
  /** True if no state of the account would have made the request right. */
  isMisuse: boolean;

  constructor(status: number, message: string, details = {}, isMisuse = false) {
    super(message);
    this.status = status;
    this.details = { type: 'invalid_request_error', message, ...details };
    this.isMisuse = isMisuse;
  }
}

export const missing = (id: string) => new Refusal(404, `No such object: '${id}'`, { code: 'resource_missing' });

/** For what the object's present state forbids. */
export function refuseIf(condition: unknown, message: string, code?: string): void {
  if (condition) throw new Refusal(400, message, { code });
}

/** For a rule between fields, which the SDK's types cannot express. */
export function forbid(condition: unknown, message: string): void {
  if (condition) throw new Refusal(400, message, {}, true);
}
