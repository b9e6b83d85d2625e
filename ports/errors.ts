/** The callable protocol's codes, each with the HTTP status that carries it. */
export const HTTP_STATUS = {
  'invalid-argument': 400,
  unauthenticated: 401,
  'permission-denied': 403,
  'not-found': 404,
  aborted: 409,
  'resource-exhausted': 429,
  cancelled: 499,
  internal: 500,
  unknown: 500,
  unimplemented: 501,
  unavailable: 503,
  'deadline-exceeded': 504,
} as const;

export type FunctionErrorCode = keyof typeof HTTP_STATUS;

/** The identity provider's codes, such as `auth/invalid-credential`. Every backend uses Firebase's names. */
export type AuthErrorCode = `auth/${string}`;

export type ErrorCode = FunctionErrorCode | AuthErrorCode;

/** Why something was refused, where its code leaves that open. Programs branch on these, and never on a message. */
export const REASONS = {
  'app-check': 'App Check, and not the session, was refused.',
  'rate-limited': 'Too many calls in a short time.',
  'sign-in-again': 'It needs a recent sign-in.',
  'too-many-devices': 'The account has as many devices as it may.',
  'methods-removed': 'The address’s owner has arrived, and every earlier session has ended.',
  'account-deleted': 'The session’s account has been deleted.',
  'not-operator': 'The caller is no operator.',
  'not-enrolled': 'The operator has not set up an authenticator app.',
  'code-needed': 'The operator has given no code from their authenticator app in this session.',
  'fresh-code-needed': 'The operator’s last code is too old for this.',

  'no-credits': 'No credit is left.',
  'request-released': 'That request id was released, and is used up.',
  unverified: 'Free credits wait for a verified address.',
  'shared-inbox': 'Another account of this inbox has its Free credits.',

  subscribed: 'The account has Pro already.',
  'no-subscription': 'It needs a subscription.',
  'payment-pending': 'An earlier payment is still being processed.',
  'on-hold': 'The subscription is on hold.',
  unpaid: 'A renewal has not been paid.',
  canceled: 'The subscription is canceled.',
  'not-canceled': 'There is no cancellation to take back.',
  'special-terms': 'An operator has set the subscription’s terms.',
  disputed: 'Purchases are closed after a lost dispute.',
  'void-link': 'The mailed link is unknown or has expired.',
  'price-changed': 'The price is not the one that was shown.',
  'card-declined': 'The card was declined, and nothing was charged.',
} as const;

export type Reason = keyof typeof REASONS;

/** The one error that crosses a port. Its message is fit to show to a user and holds no secret. */
export class AppError extends Error {
  override readonly name = 'AppError';
  readonly code: ErrorCode;
  readonly reason: Reason | undefined;

  constructor(code: ErrorCode, message: string, options?: ErrorOptions & { reason?: Reason }) {
    super(message, options);
    this.code = code;
    this.reason = options?.reason;
  }
}

const isReason = (name: unknown): name is Reason => typeof name === 'string' && Object.hasOwn(REASONS, name);

/** For a name from the network. A page that has been open since before a deploy may not know it. */
export const knownReason = (name: unknown): Reason | undefined => (isReason(name) ? name : undefined);

export const isFunctionErrorCode = (code: string): code is FunctionErrorCode => Object.hasOwn(HTTP_STATUS, code);

export const isAuthErrorCode = (code: string): code is AuthErrorCode => code.startsWith('auth/');

export const hasCode = (error: unknown, ...codes: ErrorCode[]): error is AppError =>
  error instanceof AppError && codes.includes(error.code);

export const hasReason = (error: unknown, ...reasons: Reason[]): error is AppError =>
  error instanceof AppError && error.reason !== undefined && reasons.includes(error.reason);

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** Status 0 stands for a network failure. */
export function codeForStatus(status: number): FunctionErrorCode {
  if (status === 0) return 'internal';
  const codes = Object.keys(HTTP_STATUS).filter(isFunctionErrorCode);
  return codes.find((code) => HTTP_STATUS[code] === status) ?? 'unknown';
}
