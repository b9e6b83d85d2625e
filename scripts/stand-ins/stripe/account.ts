import { openCustomerRecords } from '#adapters/memory/payments/customer-records.ts';
import { byId } from '#adapters/memory/payments/change.ts';
import { openOutbox } from '#adapters/memory/payments/outbox.ts';
import { createSandboxPayments } from '#adapters/memory/payments/sandbox-payments.ts';
import { toSeconds } from '#adapters/memory/payments/time.ts';
import { memoryShelves } from '#adapters/memory/shelves.ts';
import { cryptoIds } from '#adapters/node/system.ts';
import { missing } from './refusals.ts';

/** One Stripe account: the sandbox provider's records, and beside them what only Stripe has. */
export function openAccount({ origin, clock }) {
  const ports = { shelves: memoryShelves(), clock, ids: cryptoIds };
  const records = openCustomerRecords(ports, openOutbox(ports));
  const objects = new Map();

  return {
    origin,
    records,
    sandbox: createSandboxPayments({ ...ports, catalogue: [], origin }),
    now: () => toSeconds(clock.billingNow()),
    /** The sites that checkouts and portals have been opened for. */
    siteOrigins: [],
    /** The parameters that each customer and checkout was created with, by its id. */
    creationParams: new Map(),
    /** The latest schedule of each subscription, by the subscription's id. */
    schedules: new Map(),
    /** Stripe has more words for a dispute than the sandbox has. A test can set one here, by the dispute's id. */
    disputeStatuses: new Map(),
    /** How Stripe accounts differ. */
    traits: { hasTermsUrl: true, listsDeletedCustomers: true },

    /** Keeps a product, price, portal configuration or webhook endpoint. */
    add(prefix: string, fields) {
      const object = { id: `${prefix}_${cryptoIds.random()}`, ...fields };
      objects.set(object.id, object);
      return object;
    },
    find(id: string) {
      if (!objects.has(id)) throw missing(id);
      return objects.get(id);
    },
    all: (kind: string) => [...objects.values()].filter((each) => each.object === kind),

    /** One of a customer's records, with the customer. */
    record(list: string, id: string) {
      const customer = records.read(id);
      return [customer, byId(customer[list], id)];
    },
    changeRecord: (list: string, id: string, work) =>
      records.change(id, (change) => work(change, byId(change.customer[list], id))),
  };
}

export function noteSite(account, url: string): void {
  const { origin } = new URL(url);
  if (!account.siteOrigins.includes(origin)) account.siteOrigins.push(origin);
}

export const priceOf = (account, offer) =>
  account
    .all('price')
    .findLast((price) => price.offer.lookupKey === offer.lookupKey && price.unit_amount === offer.amountCents);

/** A schedule lets go when its last phase ends, or when the subscription is cancelled. */
export function attachedSchedule(account, subscription) {
  const schedule = account.schedules.get(subscription.id);
  if (schedule?.status !== 'active') return null;
  const last = schedule.phases.at(-1);
  const wasCalledOff = last.start_date > account.now() && !subscription.nextOffer;
  if (wasCalledOff || subscription.endedAt !== null || last.end_date <= account.now()) schedule.status = 'released';
  return schedule.status === 'active' ? schedule : null;
}
