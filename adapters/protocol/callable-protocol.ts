import * as v from 'valibot';
import {
  AppError,
  codeForStatus,
  HTTP_STATUS,
  isAuthErrorCode,
  isFunctionErrorCode,
  type ErrorCode,
  type FunctionErrorCode,
} from '#ports/errors.ts';

/** Where the local server answers. Each call is a POST of `{data}`, as with Firebase's callable functions. */
export const API_PATHS = {
  functions: '/api',
  signIn: '/api/auth',
  documents: '/api/documents',
  listen: '/api/documents/listen',
  accountChooser: '/sandbox/accounts',
  checkoutSettings: '/sandbox/api/checkout',
} as const;

/** A listening connection that stays silent for several of these is dead. */
export const HEARTBEAT_MS = 5000;

export const WireError = v.object({
  status: v.optional(v.string()),
  message: v.optional(v.string()),
  details: v.fallback(v.optional(v.object({ code: v.string() })), undefined),
});
type WireError = v.InferOutput<typeof WireError>;

function carrierOf(code: ErrorCode): FunctionErrorCode {
  if (isFunctionErrorCode(code)) return code;
  return code === 'auth/too-many-requests' ? 'resource-exhausted' : 'invalid-argument';
}

export const httpStatusOf = ({ code }: AppError) => HTTP_STATUS[carrierOf(code)];

/** The protocol has no status for the sign-in service's codes, so they travel as details. */
export const errorToWire = ({ code, message }: AppError): WireError => ({
  status: carrierOf(code).toUpperCase().replace('-', '_'),
  message,
  ...(isAuthErrorCode(code) && { details: { code } }),
});

export function errorFromWire({ status = '', message, details }: WireError, httpStatus: number): AppError {
  const named = status.toLowerCase().replace('_', '-');
  const code = isFunctionErrorCode(named) ? named : codeForStatus(httpStatus);
  return new AppError(details && isAuthErrorCode(details.code) ? details.code : code, message ?? code);
}
