import { Hono } from 'hono';
import qs from 'qs';
import Stripe from 'stripe';
import { hasCode } from '#ports/errors.ts';
import { catalogueRoutes } from './catalogue-routes.ts';
import { checkoutRoutes } from './checkout-routes.ts';
import { expand } from './lists.ts';
import { paymentRoutes } from './payment-routes.ts';
import { forbid, missing, Refusal } from './refusals.ts';
import { loadSchemas } from './schemas.ts';
import { subscriptionRoutes } from './subscription-routes.ts';
import { RESOURCE_TYPES } from './views.ts';

/** Each route's parameter type in the SDK, and its handler unless it only retrieves the object. */
const ROUTES = { ...catalogueRoutes, ...checkoutRoutes, ...subscriptionRoutes, ...paymentRoutes };

let loading;

export const stripeSchemas = () =>
  (loading ??= loadSchemas([...Object.values(ROUTES).map(([type]) => type), ...Object.values(RESOURCE_TYPES)]));

const retrieve = ({ views, id }) => views.retrieve(id);

function asRefusal(error, id: string): Refusal {
  if (error instanceof Refusal) return error;
  if (hasCode(error, 'not-found')) return missing(id);
  if (hasCode(error, 'invalid-argument')) return new Refusal(400, error.message);
  if (hasCode(error, 'permission-denied')) {
    return new Refusal(402, error.message, { type: 'card_error', code: 'card_declined' });
  }
  return new Refusal(500, String(error), { type: 'api_error' }, true);
}

export const SERVER_ERROR = { status: 500, body: { error: { type: 'api_error', message: 'Something went wrong.' } } };

/** Stripe's API under `/v1`. `traffic` records what was asked, and holds the faults that a test has lined up. */
export function stripeApi({ account, views, schemas, secretKey, traffic }): Hono {
  const app = new Hono();
  const idempotent = new Map();

  function run(route: string, request, form: string) {
    const [type, handle = retrieve] = ROUTES[route] ?? [];
    const id = request.param('id');
    try {
      forbid(!type, `Unrecognized request URL (${route}).`);
      forbid(request.header('stripe-version') !== Stripe.API_VERSION, 'The stand-in speaks one API version.');
      const params = qs.parse(form, { depth: 10, arrayLimit: 100 });
      const problem = schemas.problemWithRequest(type, params);
      forbid(problem, problem);
      const { expand: paths = [], ...others } = params;
      return { status: 200, body: expand(handle({ account, views, id, params: others }), paths, views.retrieve) };
    } catch (error) {
      const { status, details, isMisuse, message } = asRefusal(error, id);
      if (isMisuse) traffic.violations.push(`${route}: ${message}`);
      return { status, body: { error: details } };
    }
  }

  /** A key's first answer is replayed, an error too. */
  function once(key: string | undefined, form: string, answer) {
    const earlier = idempotent.get(key);
    if (earlier?.form === form) return { ...earlier.reply, headers: { 'Idempotent-Replayed': 'true' } };
    if (earlier) {
      const error = { type: 'idempotency_error', message: 'This key was first used with other parameters.' };
      return { status: 400, body: { error } };
    }
    const reply = answer();
    if (key) idempotent.set(key, { form, reply });
    return reply;
  }

  async function answer(route: string, request) {
    const form = request.method === 'POST' ? await request.text() : new URL(request.url).search.slice(1);
    const key = request.header('idempotency-key');
    const givenKey = request.header('authorization')?.replace('Bearer ', '');
    traffic.calls.push(route);
    if (traffic.isDown) return { ...SERVER_ERROR, status: 503 };
    if (givenKey !== secretKey) {
      return {
        status: 401,
        body: { error: { type: 'invalid_request_error', message: `Invalid API Key provided: ${givenKey}` } },
      };
    }
    const fault = traffic.faults[0]?.route === route ? traffic.faults.shift() : {};
    await fault.before?.();
    if (fault.reply) return fault.isRemembered ? once(key, form, () => fault.reply) : fault.reply;
    const reply = once(key, form, () => run(route, request, form));
    return fault.losesReply ? { ...SERVER_ERROR, status: 502 } : reply;
  }

  async function respond(route: string, context) {
    const { status, body, headers } = await answer(route, context.req);
    return context.json(body, status, headers);
  }

  for (const route of Object.keys(ROUTES)) app.on(...route.split(' '), (context) => respond(route, context));
  app.all('*', (context) => respond(`${context.req.method} ${context.req.path}`, context));
  return app;
}
