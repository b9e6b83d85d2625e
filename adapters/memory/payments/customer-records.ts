import * as v from 'valibot';
import type { ShelvesPort } from '#ports/server/shelf.ts';
import type { ClockPort, IdsPort } from '#ports/server/system.ts';
import { customerIdOf, notFound, type Change } from './change.ts';
import type { Outbox } from './outbox.ts';
import { catchUp, nextStep } from './passing-time.ts';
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

  function save({ customer, events }: Change): void {
    const at = nextStep(customer)?.at;
    shelves.atomically(() => {
      customers.set(customer.id, customer);
      if (at === undefined) agenda.delete(customer.id);
      else agenda.set(customer.id, { customerId: customer.id, at });
      for (const event of events) outbox.add(event);
    });
  }

  function open(id: string): Change {
    const customer = customers.get(customerIdOf(id));
    if (!customer) throw notFound();
    const change: Change = { customer, now: toSeconds(clock.billingNow()), events: [] };
    catchUp(change);
    if (change.events.length > 0) save(change);
    return { ...change, events: [] };
  }

  function catchUpAll(): void {
    const now = toSeconds(clock.billingNow());
    for (const due of agenda.values()) if (due.at <= now) open(due.customerId);
  }

  return {
    catchUpAll,

    /** One key gives one customer, however often it is used. */
    addCustomer(key: string, email: string | null): string {
      const digest = ids.digest(key);
      const known = customerIds.get(digest);
      if (known) return known;
      const id = `cus_${ids.random()}`;
      const lists = { checkouts: [], subscriptions: [], invoices: [], charges: [] };
      shelves.atomically(() => {
        customerIds.set(digest, id);
        customers.set(id, { id, email, deleted: false, cardDeclines: false, serial: 0, ...lists });
      });
      return id;
    },

    /** The customer with this id, or who owns the object with this id. */
    read: (id: string): Customer => open(id).customer,

    readAll(): Customer[] {
      catchUpAll();
      return customers.values();
    },

    /** Stores the changed record together with its events. */
    change<Result>(id: string, work: (change: Change) => Result): Result {
      const change = open(id);
      const result = work(change);
      save(change);
      return result;
    },
  };
}
