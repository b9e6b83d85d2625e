import { bookkeeping, creditEntries, untyped, userSubscriptions } from '#ports/collections.ts';
import { DAY_MS } from '#core/domain/calendar.ts';
import { AppError } from '#ports/errors.ts';
import { createWorld } from '#tests/support/world.ts';

let requests = 0;

export async function spend(user, count = 1) {
  for (let done = 0; done < count; done++) await user.call('spendCredit', { requestId: `request-${++requests}` });
}

export const planOf = async (user) => (await user.call('getUserSubscriptions')).userSubscription;

export async function balances(user) {
  const { planCredits, bonusCredits } = (await user.call('getUserSubscriptions')).creditSummary;
  return { plan: planCredits, bonus: bonusCredits };
}

/** Writes a document behind the use cases' back. */
export const put = ({ store }, path, id, data) =>
  store.transact(async (transaction) => transaction.set(untyped(path), id, data));

/** Returns the function that restores it. Sign-ins and the provider are not part of a backup. */
export function backUp({ store }) {
  const backup = store.dump();
  return () =>
    store.transact(async (transaction) => {
      for (const path of Object.keys({ ...store.dump(), ...backup })) {
        const [, collection, id] = /^(.*)\/(.*)$/.exec(path);
        if (backup[path]) transaction.set(untyped(collection), id, backup[path]);
        else transaction.remove(untyped(collection), id);
      }
    });
}

export const storedPlan = (world, user) => world.store.get(userSubscriptions, user.uid);

export const storedBookkeeping = (world, user) => world.store.get(bookkeeping, user.uid);

export async function entriesOf(world, user, type?) {
  const page = await world.store.page(creditEntries(user.uid), { limit: 10_000 });
  return page.map(({ data }) => data).filter((entry) => !type || entry.type === type);
}

export const openCheckout = async (user, pricingId = 'pro-monthly') =>
  (await user.call('createProPurchaseSession', { pricingId })).clientSecret;

export const openPackCheckout = async (user) =>
  (await user.call('createCreditPackCheckoutSession')).url.split('/').at(-1);

export async function subscribe(world, user, pricingId = 'pro-monthly') {
  world.sandbox.payCheckout(await openCheckout(user, pricingId));
  await world.deliverWebhooks();
  const { stripeSubscriptionId, stripeCustomerId } = await planOf(user);
  return { subscriptionId: stripeSubscriptionId, customerId: stripeCustomerId };
}

/** The one way to a second subscription, since a checkout refuses while any has not ended. */
export async function subscribeInDashboard(world, user, pricingId = 'pro-monthly') {
  world.sandbox.createSubscription((await planOf(user)).stripeCustomerId, pricingId);
  await world.deliverWebhooks();
  return { subscriptionId: (await planOf(user)).stripeSubscriptionId };
}

export async function buyPack(world, user) {
  const sessionId = await openPackCheckout(user);
  world.sandbox.payCheckout(sessionId);
  await world.deliverWebhooks();
  return sessionId;
}

export async function givenSubscriber(options = {}, pricingId = 'pro-monthly') {
  const world = createWorld(options);
  const user = world.newUser();
  return { world, user, ...(await subscribe(world, user, pricingId)) };
}

/** Jumps to a date with the provider's webhooks and the sweep both working. */
export async function liveUntil(world, date) {
  world.clock.set(date);
  await world.deliverWebhooks();
  await world.server.sweep();
}

export async function liveDays(world, days) {
  for (let day = 0; day < days; day++) await liveUntil(world, new Date(world.clock.now().getTime() + DAY_MS));
}

export function deliver(world, event) {
  const { rawBody, signature } = world.sandbox.signEvent(event);
  return world.server.receiveWebhook(rawBody, signature);
}

export const subjectsTo = (world, user) =>
  world.mailbox
    .list(user.email)
    .map(({ subject }) => subject)
    .toReversed();

/** Stands in front of the ports. `on('payments.renew', hook)` runs `hook(proceed)` in place of that call. */
export function interceptor() {
  const hooks = new Map();
  const calls = [];
  const intercept = (portName, port) =>
    new Proxy(port, {
      get: (_, method: string) =>
        port[method] &&
        ((...args) => {
          calls.push(`${portName}.${method}`);
          const proceed = () => port[method](...args);
          const hook = hooks.get(`${portName}.${method}`) ?? hooks.get(portName);
          return hook ? hook(proceed, ...args) : proceed();
        }),
    });
  const on = (call, hook) => {
    hooks.set(call, hook);
    return () => hooks.delete(call);
  };
  const once = (call, hook) => {
    const stop = on(call, (...args) => (stop(), hook(...args)));
  };
  return {
    calls,
    on,
    once,
    wrap: (ports) =>
      Object.fromEntries(['store', 'payments', 'identity', 'mail'].map((name) => [name, intercept(name, ports[name])])),
  };
}

export const outage = () => Promise.reject(new AppError('unavailable', 'The service is down.'));

export const loseAnswer = (proceed) => proceed().then(outage);

/** Removes the documents of a small collection. */
export async function forget({ store }, collection) {
  const stored = await store.page(collection, { limit: 10 });
  await store.transact(async (transaction) => stored.forEach(({ id }) => transaction.remove(collection, id)));
}
