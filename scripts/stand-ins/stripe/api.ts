import { Hono, type HonoRequest } from 'hono';
import qs from 'qs';
import Stripe from 'stripe';
import * as v from 'valibot';
import { DAY_SECONDS, toDate } from '#adapters/memory/payments/time.ts';
import { hasCode } from '#ports/errors.ts';
import { expand } from './expand.ts';
import { forbid, missing, misuse, Refusal } from './refusals.ts';
import type { Route } from './route.ts';
import { checkoutRoutes } from './routes/checkouts.ts';
import { customerRoutes } from './routes/customers.ts';
import { invoiceRoutes } from './routes/invoices.ts';
import { paymentRoutes } from './routes/payments.ts';
import { promotionRoutes } from './routes/promotions.ts';
import { scheduleRoutes } from './routes/schedules.ts';
import { setupRoutes } from './routes/setup.ts';
import { subscriptionRoutes } from './routes/subscriptions.ts';
import { loadSchemas, type Schemas } from './schemas.ts';
import { RESOURCE_TYPES } from './views/lens.ts';
import type { Views } from './views/views.ts';

/** The first that matches answers, so a fixed path comes before an `:id` in its place. */
const ROUTES: Record<string, Route> = {
  ...setupRoutes,
  ...promotionRoutes,
  ...customerRoutes,
  ...checkoutRoutes,
  ...subscriptionRoutes,
  ...scheduleRoutes,
  ...invoiceRoutes,
  ...paymentRoutes,
};

let loading: Promise<Schemas> | undefined;

export const stripeSchemas = () =>
  (loading ??= loadSchemas([...Object.values(ROUTES).map(({ type }) => type), ...Object.values(RESOURCE_TYPES)]));

interface Reply {
  status: number;
  body: unknown;
  headers?: Record<string, string>;
}

interface Fault {
  route: string;
  before?: () => unknown;
  reply?: Reply;
  /** The reply is kept under the request's idempotency key. */
  isRemembered?: boolean;
  /** The request takes effect, but its answer does not arrive. */
  losesReply?: boolean;
}

/** What was asked, and the faults that a test has lined up. */
export interface Traffic {
  calls: string[];
  violations: string[];
  faults: Fault[];
  isDown: boolean;
}

export const SERVER_ERROR = { status: 500, body: { error: { type: 'api_error', message: 'Something went wrong.' } } };

const Expansions = v.optional(v.array(v.string()), []);

function asRefusal(error: unknown, id: string): Refusal {
  if (error instanceof Refusal) return error;
  if (hasCode(error, 'not-found')) return missing(id);
  if (hasCode(error, 'invalid-argument')) return new Refusal(400, error.message);
  return new Refusal(500, String(error), { type: 'api_error' }, true);
}

const replyOf = ({ status, details }: Refusal): Reply => ({ status, body: { error: details } });

interface Parts {
  views: Views;
  schemas: Schemas;
  secretKey: string;
  traffic: Traffic;
}

/** Stripe's API under `/v1`. */
export function stripeApi({ views, schemas, secretKey, traffic }: Parts): Hono {
  const { account } = views;
  const app = new Hono();
  const idempotent = new Map<string, { request: string; reply: Reply; at: number }>();

  function run(name: string, request: HonoRequest<string>, form: string): Reply {
    const route = ROUTES[name];
    const id = request.param('id') ?? '';
    try {
      if (!route) throw misuse(`Unrecognized request URL (${name}).`);
      forbid(request.header('stripe-version') !== Stripe.API_VERSION, 'The stand-in speaks one API version.');
      const given = qs.parse(form, { depth: 10, arrayLimit: 100 });
      const problem = schemas.problemWithRequest(route.type, given);
      if (problem) throw misuse(problem);
      const { expand: paths, ...params } = given;
      return {
        status: 200,
        body: expand(views, route.run({ account, views, id, params }), v.parse(Expansions, paths)),
      };
    } catch (error) {
      const refusal = asRefusal(error, id);
      if (refusal.isMisuse) traffic.violations.push(`${name}: ${refusal.message}`);
      return replyOf(refusal);
    }
  }

  /** A key's first answer is replayed for a day, an error too. */
  function once(key: string | undefined, request: string, answer: () => Reply): Reply {
    if (!key) return answer();
    const earlier = idempotent.get(key);
    if (earlier && account.now() - earlier.at < DAY_SECONDS) {
      if (earlier.request === request) return { ...earlier.reply, headers: { 'Idempotent-Replayed': 'true' } };
      return replyOf(new Refusal(400, 'This key was first used with other parameters.', { type: 'idempotency_error' }));
    }
    const reply = answer();
    idempotent.set(key, { request, reply, at: account.now() });
    return reply;
  }

  async function answer(name: string, request: HonoRequest<string>): Promise<Reply> {
    const form = request.method === 'POST' ? await request.text() : new URL(request.url).search.slice(1);
    const givenKey = request.header('authorization')?.replace('Bearer ', '');
    const remembered = (work: () => Reply) => once(request.header('idempotency-key'), `${request.path}?${form}`, work);
    traffic.calls.push(name);
    if (traffic.isDown) return { ...SERVER_ERROR, status: 503 };
    if (givenKey !== secretKey) return replyOf(new Refusal(401, `Invalid API Key provided: ${givenKey}`));
    const fault = traffic.faults[0]?.route === name ? traffic.faults.shift() : undefined;
    await fault?.before?.();
    const forced = fault?.reply;
    if (forced) return fault.isRemembered ? remembered(() => forced) : forced;
    const reply = remembered(() => run(name, request, form));
    return fault?.losesReply ? { ...SERVER_ERROR, status: 502 } : reply;
  }

  async function respond(name: string, request: HonoRequest<string>): Promise<Response> {
    const { status, body, headers } = await answer(name, request);
    return Response.json(body, { status, headers: { ...headers, Date: toDate(account.now()).toUTCString() } });
  }

  for (const name of Object.keys(ROUTES)) {
    const [method = '', path = ''] = name.split(' ');
    app.on(method, path, ({ req }) => respond(name, req));
  }
  app.all('*', ({ req }) => respond(`${req.method} ${req.path}`, req));
  return app;
}
