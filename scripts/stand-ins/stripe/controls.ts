import { Hono } from 'hono';

/** What a test in another process can do to the stand-in. Each answers once its webhooks have been tried. */
export function controls({ sandbox, traffic, clock, deliverWebhooks }): Hono {
  function customerWith(email: string) {
    const customer = sandbox.customers().findLast((each) => each.email === email);
    if (!customer) throw new Error(`No customer has the address ${email}.`);
    return customer;
  }

  const actions = {
    'advance-clock': ({ ms }) => clock.advance(ms),
    'fail-next-renewal': ({ email }) => sandbox.failNextRenewal(customerWith(email).id),
    'refund-pack'({ email, amountCents }) {
      const pack = sandbox.listCharges(customerWith(email).id).findLast((each) => each.lookupKey === 'credit-pack');
      if (!pack) throw new Error(`${email} has bought no pack.`);
      sandbox.refund(pack.id, amountCents);
    },
    outage({ down }) {
      traffic.isDown = down;
    },
  };

  const state = () => ({
    clockOffsetMs: clock.offsetMs(),
    calls: traffic.calls.length,
    violations: traffic.violations,
  });

  const app = new Hono();
  app.onError((error, context) => context.json({ error: error.message }, 400));
  app.get('/state', (context) => context.json(state()));
  for (const [name, act] of Object.entries(actions)) {
    app.post(`/${name}`, async (context) => {
      act(await context.req.json());
      return context.json({ ...(await deliverWebhooks()), ...state() });
    });
  }
  return app;
}
