import * as v from 'valibot';
import type { ShelvesPort } from '#ports/server/shelf.ts';
import type { ClockPort, IdsPort } from '#ports/server/system.ts';
import { byId, customerIdOf, notFound, type Change } from './change.ts';
import { findCharge } from './charges.ts';
import { openEventLog } from './event-log.ts';
import type { Outbox } from './outbox.ts';
import { catchUp, nextStep } from './passing-time.ts';
import { openPromotions } from './promotions.ts';
import { Customer } from './records.ts';
import { toSeconds } from './time.ts';

const Due = v.object({ customerId: v.string(), at: v.number() });

export type CustomerRecords = ReturnType<typeof openCustomerRecords>;

/** Keeps the customers. Whoever opens a record finds it caught up with the billing clock. */
export function openCustomerRecords(ports: { shelves: ShelvesPort; clock: ClockPort; ids: IdsPort }, outbox: Outbox) {
  const { shelves, clock, ids } = ports;
  const customers = shelves.open('sandbox-customers', Customer);
  const customerIds = shelves.open('sandbox-customer-ids', v.string());
  const agenda = shelves.open('sandbox-agenda', Due);
  const promotions = openPromotions(ports);
  const eventLog = openEventLog(shelves);
  const now = () => toSeconds(clock.billingNow());

  function save({ customer, events, redeemed }: Change): void {
    const at = nextStep(customer)?.at;
    shelves.atomically(() => {
      customers.set(customer.id, customer);
      if (at === undefined) agenda.delete(customer.id);
      else agenda.set(customer.id, { customerId: customer.id, at });
      for (const event of events) outbox.add(event);
      eventLog.add(events);
      for (const id of redeemed) promotions.countUse(id);
    });
  }

  function open(id: string): Change {
    const customer = customers.get(customerIdOf(id));
    if (!customer) throw notFound();
    const change: Change = { customer, now: now(), events: [], promotions, redeemed: [] };
    catchUp(change);
    if (change.events.length > 0) save(change);
    return { ...change, events: [] };
  }

  function catchUpAll(): void {
    for (const due of agenda.values()) if (due.at <= now()) open(due.customerId);
  }

  /** Stores the changed record together with its events. */
  function changeRecord<Result>(id: string, work: (change: Change) => Result): Result {
    const change = open(id);
    const result = work(change);
    save(change);
    return result;
  }

  /** Turns work on one of a customer's objects into a function of that object's id. */
  const acting =
    <Item>(find: (customer: Customer, id: string) => Item) =>
    <Args extends unknown[], Result>(work: (change: Change, item: Item, ...args: Args) => Result) =>
    (id: string, ...args: Args): Result =>
      changeRecord(id, (change) => work(change, find(change.customer, id), ...args));

  return {
    now,
    catchUpAll,
    promotions,

    /** One key gives one customer, however often it is used. */
    addCustomer(key: string, email: string | null, uid: string | null = null): string {
      const digest = ids.digest(key);
      const known = customerIds.get(digest);
      if (known) return known;
      const id = `cus_${ids.random()}`;
      const lists = { checkouts: [], subscriptions: [], invoices: [], charges: [] };
      const customer = v.parse(Customer, { id, uid, email, createdAt: now(), deleted: false, serial: 0, ...lists });
      shelves.atomically(() => {
        customerIds.set(digest, id);
        customers.set(id, customer);
      });
      return id;
    },

    /** The customer with this id, or who owns the object with this id. */
    read: (id: string): Customer => open(id).customer,

    find: (id: string): Customer | null => (customers.get(customerIdOf(id)) ? open(id).customer : null),

    readAll(): Customer[] {
      catchUpAll();
      return customers.values();
    },

    readEvents(from: number) {
      catchUpAll();
      return eventLog.read(from, now());
    },

    /** Works on a copy, and keeps nothing. */
    look: <Result>(id: string, work: (change: Change) => Result): Result => work(open(id)),

    change: changeRecord,
    onCheckout: acting((customer, id) => byId(customer.checkouts, id)),
    onSubscription: acting((customer, id) => byId(customer.subscriptions, id)),
    onInvoice: acting((customer, id) => byId(customer.invoices, id)),
    onCharge: acting(findCharge),
  };
}
