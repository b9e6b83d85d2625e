import { AppError } from '#ports/errors.ts';
import type { Customer, Promotion, SandboxEvent } from './records.ts';

/** One customer's record while it is being changed. Unless the change runs to its end, none of it is kept. */
export interface Change {
  customer: Customer;
  /** In seconds. For an overdue step, such as a renewal, it is the moment when the step was due. */
  now: number;
  events: SandboxEvent[];
  promotions: { get(id: string): Promotion; list(code: string): Promotion[] };
  /** The promotions that this change has used once each. */
  redeemed: string[];
}

export const notFound = (): AppError => new AppError('not-found', 'The payment provider has no such record.');

export const refusal = (message: string): AppError => new AppError('invalid-argument', message);

/** Every id contains its customer's key, so the customer's record is found without an index. */
export const newId = ({ customer }: Change, prefix: string): string =>
  `${prefix}_${customer.id.slice('cus_'.length)}_${++customer.serial}`;

export const customerIdOf = (id: string): string => `cus_${id.split('_')[1]}`;

export function byId<Item extends { id: string }>(items: Item[], id: string): Item {
  const item = items.find((each) => each.id === id);
  if (!item) throw notFound();
  return item;
}

export function emit(change: Change, type: string, { id: objectId }: { id: string }): void {
  change.events.push({
    id: newId(change, 'evt'),
    type,
    customerId: change.customer.id,
    objectId,
    createdAt: change.now,
  });
}

export function requireCents(cents: number): void {
  if (!Number.isInteger(cents) || cents < 1) throw refusal('The amount must be a whole number of cents from 1.');
}

export function requireCustomer({ customer }: Change): void {
  if (customer.deleted) throw notFound();
}
