import { once } from 'node:events';
import { renameSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { getRequestListener } from '@hono/node-server';
import { Hono } from 'hono';
import Stripe from 'stripe';
import { PAYMENT_PAGES_PATH } from '#adapters/memory/payments/page-paths.ts';
import { inspectCatalogue } from '#adapters/stripe/account-setup.ts';
import { connectStripe } from '#adapters/stripe/client.ts';
import { WEBHOOK_EVENTS } from '#adapters/stripe/webhooks.ts';
import { catalogue } from '#core/domain/plans.ts';
import { paymentPages } from '#functions/local/payment-pages/payment-pages.ts';
import { WEBHOOK_SIGNATURE_HEADER } from '#ports/server/payments.ts';
import { parseSettings } from '#ports/settings.ts';
import { listen } from '../listen.ts';
import { openAccount } from './account.ts';
import { stripeApi, stripeSchemas, type Traffic } from './api.ts';
import { controls } from './controls.ts';
import { stripeJs } from './stripe-js.ts';
import { createViews } from './views/views.ts';

const SECRET_KEY = 'sk_test_standin';
const WEBHOOK_SECRET = 'whsec_standin';
const DELIVERY_INTERVAL_MS = 250;

/** The offset goes to a file, where a function in another process can read it without waiting. */
function movableClock({ clockFile, stoppedAt }: Options) {
  let offsetMs = 0;
  function advance(ms: number): void {
    if (!Number.isFinite(ms) || ms < 0) throw new Error('The clock moves forward, by a number of milliseconds.');
    offsetMs += ms;
    if (!clockFile) return;
    writeFileSync(`${clockFile}.next`, String(offsetMs));
    renameSync(`${clockFile}.next`, clockFile);
  }
  advance(0);
  return {
    now: () => new Date(),
    billingNow: () => new Date((stoppedAt?.getTime() ?? Date.now()) + offsetMs),
    offsetMs: () => offsetMs,
    advance,
  };
}

const sign = (payload: string) => Stripe.webhooks.generateTestHeaderString({ payload, secret: WEBHOOK_SECRET });

const postTo = (url: string) => async (body: string, signature: string) => {
  const headers = { 'content-type': 'application/json', [WEBHOOK_SIGNATURE_HEADER]: signature };
  const response = await fetch(url, { method: 'POST', headers, body });
  await response.arrayBuffer();
  if (!response.ok) throw new Error(`The webhook answered ${response.status}.`);
};

interface Options {
  port?: number;
  /** Without it, events wait for `deliverWebhooks(receive)`. */
  webhookUrl?: string;
  clockFile?: string;
  /** The billing clock stands at this time, and moves only when it is advanced. */
  stoppedAt?: Date;
  /** With `true`, the account has no products, prices or portal configuration. */
  isBlank?: boolean;
}

/** Stripe's API, pages and webhooks on loopback, over the sandbox provider's records. */
export async function startStripeStandIn(options: Options = {}) {
  const { port = 0, webhookUrl, isBlank = false } = options;
  const schemas = await stripeSchemas();
  const app = new Hono();
  const handle = getRequestListener(app.fetch, { overrideGlobalObjects: false });
  const server = createServer((request, response) => void handle(request, response));
  const url = `http://${await listen(server, port)}`;

  const clock = movableClock(options);
  const offers = catalogue(parseSettings({}).brand.suiteName);
  const account = openAccount({ origin: url, clock, catalogue: offers });
  const views = createViews(account, schemas);
  const { sandbox } = account;
  const traffic: Traffic = { calls: [], violations: [], faults: [], isDown: false };

  const deliverWebhooks = (receive: (body: string, signature: string) => Promise<unknown>) =>
    sandbox.deliverWebhooks(async (_rawBody, _signature, event) => {
      if (!WEBHOOK_EVENTS.some((type) => type === event.type)) return;
      const body = JSON.stringify(views.event(event), null, 2);
      await receive(body, sign(body));
    });
  const deliverToUrl = async () => (webhookUrl ? deliverWebhooks(postTo(webhookUrl)) : {});

  app.route('/v1', stripeApi({ views, schemas, secretKey: SECRET_KEY, traffic }));
  app.route('/control', controls({ sandbox, traffic, clock, deliverWebhooks: deliverToUrl }));
  app.route(PAYMENT_PAGES_PATH, paymentPages({ sandbox, origins: account.siteOrigins, afterChange: deliverToUrl }));
  app.get('/stripe.js', (context) => context.body(stripeJs(url), 200, { 'Content-Type': 'text/javascript' }));

  if (!isBlank) {
    const stripe = connectStripe({ secretKey: SECRET_KEY, apiUrl: url });
    for (const finding of await inspectCatalogue(stripe, offers)) {
      if ('repair' in finding) await finding.repair();
    }
    traffic.calls.length = 0;
  }
  const timer = setInterval(() => void deliverToUrl(), DELIVERY_INTERVAL_MS);

  return {
    url,
    secretKey: SECRET_KEY,
    webhookSecret: WEBHOOK_SECRET,
    account,
    sandbox,
    clock,
    traffic,
    sign,
    deliverWebhooks,
    async close(): Promise<void> {
      clearInterval(timer);
      server.closeAllConnections();
      await once(server.close(), 'close');
    },
  };
}
