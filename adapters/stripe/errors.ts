import type Stripe from 'stripe';
import { AppError, messageOf } from '#ports/errors.ts';
import type { LogPort } from '#ports/log.ts';

/** Told by its shape, since importing the class would load the SDK. */
export const isStripeError = (error: unknown): error is Stripe.errors.StripeError =>
  error instanceof Error && 'rawType' in error;

export const isRefusal = (error: unknown): boolean =>
  isStripeError(error) && error.type === 'StripeInvalidRequestError';

export const isDecline = (error: unknown): boolean => isStripeError(error) && error.statusCode === 402;

export const declined = (): AppError => new AppError('permission-denied', 'Your card was declined.');

export const hasStripeCode = (error: unknown, ...codes: string[]): boolean =>
  isStripeError(error) && codes.includes(error.code ?? '');

export const isMissing = (error: unknown): boolean => hasStripeCode(error, 'resource_missing');

/** Stripe's own words, for an operator. It quotes part of a key that it refuses. */
export const explain = (error: unknown): string => messageOf(error).replaceAll(/\b[rs]k_[\w*]+/g, '[key]');

/** Stripe refuses to end, void or expire a thing twice, which to us is success. */
export async function unlessAlready(action: Promise<unknown>, isSettled: () => Promise<boolean>): Promise<void> {
  try {
    await action;
  } catch (error) {
    if (!(isRefusal(error) && (await isSettled()))) throw error;
  }
}

/** The port's error for one of Stripe's. What the user is not told goes to the log. */
export function toAppError(error: unknown, log: LogPort): unknown {
  if (!isStripeError(error)) return error;
  if (isDecline(error)) return declined();
  log.error('A call to Stripe failed', {
    type: error.type,
    code: error.code ?? null,
    requestId: error.requestId ?? null,
    reason: explain(error),
  });
  if (isMissing(error)) return new AppError('not-found', 'The payment provider has no such record.');
  if (error.statusCode === 401 || error.statusCode === 403) {
    return new AppError('internal', 'Payments are not set up correctly.');
  }
  if (isRefusal(error)) {
    return new AppError('invalid-argument', 'The payment provider refused the request.');
  }
  return new AppError('unavailable', 'The payment provider cannot be reached. Please try again.');
}
