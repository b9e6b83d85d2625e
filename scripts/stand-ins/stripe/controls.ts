import { Hono } from 'hono';
import * as v from 'valibot';
import type { SandboxPayments } from '#adapters/memory/payments/sandbox-payments.ts';
import { PROVIDER_CONTROLS } from '#functions/local/sandbox/provider-controls.ts';
import type { Traffic } from './api.ts';

interface Parts {
  sandbox: SandboxPayments;
  traffic: Traffic;
  clock: { advance(ms: number): void; offsetMs(): number };
  deliverWebhooks: () => Promise<object>;
}

const ClockStep = v.object({ ms: v.number() });
const Outage = v.object({ down: v.boolean() });

function countByPath(calls: string[]): Record<string, number> {
  const groups = Map.groupBy(calls, (call) => call.slice(call.indexOf('/')));
  return Object.fromEntries([...groups].map(([path, group]) => [path, group.length]));
}

const isRead = (call: string) => call.startsWith('GET ');

/** What a test in another process can do to the stand-in. Each answers once its webhooks have been tried. */
export function controls({ sandbox, traffic, clock, deliverWebhooks }: Parts): Hono {
  const actions: typeof PROVIDER_CONTROLS = new Map([
    ...PROVIDER_CONTROLS,
    ['advance-clock', (_, input) => clock.advance(v.parse(ClockStep, input).ms)],
    ['outage', (_, input) => Object.assign(traffic, { isDown: v.parse(Outage, input).down })],
  ]);

  const state = () => ({
    clockOffsetMs: clock.offsetMs(),
    calls: traffic.calls.length,
    reads: countByPath(traffic.calls.filter(isRead)),
    writes: countByPath(traffic.calls.filter((call) => !isRead(call))),
    violations: traffic.violations,
  });

  const app = new Hono();
  app.onError((error, context) => context.json({ error: error.message }, 400));
  app.get('/state', (context) => context.json(state()));
  for (const [name, act] of actions) {
    app.post(`/${name}`, async (context) => {
      act(sandbox, await context.req.json());
      return context.json({ ...(await deliverWebhooks()), ...state() });
    });
  }
  return app;
}
