import { resolve } from 'node:path';
import { AppError } from '#ports/errors.ts';

const DEFAULT_PORT = 4173;

export type Environment = Record<string, string | undefined>;

const problem = (message: string) => new AppError('invalid-argument', message);

export function readPort({ PORT }: Environment): number {
  if (!PORT) return DEFAULT_PORT;
  if (/^\d{1,5}$/.test(PORT) && Number(PORT) <= 65_535) return Number(PORT);
  throw problem(`PORT must be a number from 0 to 65535, and is ${JSON.stringify(PORT)}.`);
}

export const readDataDir = ({ DATA_DIR }: Environment): string => resolve(DATA_DIR || '.data');

export const loopbackOrigins = (port: number): [string, string] => [
  new URL(`http://localhost:${port}`).origin,
  new URL(`http://127.0.0.1:${port}`).origin,
];

/** `null` means sandbox payments. Anyone can sign in as anyone here, so real money must never move. */
export function readStripeKeys(env: Environment) {
  const { STRIPE_SECRET_KEY: secretKey, STRIPE_PUBLISHABLE_KEY: publishableKey } = env;
  if (!secretKey) return null;
  if (!/^[sr]k_test_/.test(secretKey)) {
    throw problem('The local backend takes Stripe test keys only: STRIPE_SECRET_KEY must start with sk_test_.');
  }
  if (!publishableKey?.startsWith('pk_test_')) {
    throw problem('With STRIPE_SECRET_KEY, set STRIPE_PUBLISHABLE_KEY too, to a key that starts with pk_test_.');
  }
  return { secretKey, publishableKey, webhookSecret: env.STRIPE_WEBHOOK_SECRET || null };
}
