import { AsyncLocalStorage } from 'node:async_hooks';
import Stripe from 'stripe';
import { patientFetch } from './patient-fetch.ts';

/** With its one retry, a request that gets no answer fails after about 21 s. */
const REQUEST_TIMEOUT_MS = 10_000;

/** For all the requests of one call to the port, so that a slow Stripe still leaves a function time to answer. */
const CALL_TIMEOUT_MS = 25_000;

export interface StripeConnection {
  secretKey: string;
  /** Another origin than Stripe's own, for a stand-in. */
  apiUrl?: string | undefined;
}

const deadlines = new AsyncLocalStorage<AbortSignal>();

export const withDeadline = <Result>(work: () => Promise<Result>, timeoutMs = CALL_TIMEOUT_MS): Promise<Result> =>
  deadlines.run(AbortSignal.timeout(timeoutMs), work);

function addressOf(apiUrl: string): Pick<Stripe.StripeConfig, 'host' | 'port' | 'protocol'> {
  const { hostname, port, protocol } = new URL(apiUrl);
  const isPlain = protocol === 'http:';
  return { host: hostname, port: port || (isPlain ? 80 : 443), protocol: isPlain ? 'http' : 'https' };
}

/** It speaks the API version that the pinned SDK was built for. */
export const connectStripe = ({ secretKey, apiUrl }: StripeConnection): Stripe =>
  new Stripe(secretKey, {
    ...(apiUrl && addressOf(apiUrl)),
    httpClient: Stripe.createFetchHttpClient(patientFetch(() => deadlines.getStore())),
    timeout: REQUEST_TIMEOUT_MS,
    maxNetworkRetries: 1,
    telemetry: false,
  });
