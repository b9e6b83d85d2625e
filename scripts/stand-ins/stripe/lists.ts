import { forbid, missing } from './refusals.ts';
import { listOf } from './views.ts';

const MAX_EXPANSION_LEVELS = 4;

/** One page of records that are given oldest first, as Stripe lists them: newest first, ten unless told. */
export function pageOf(records, { limit = 10, starting_after: after }, show) {
  forbid(limit < 1 || limit > 100, 'Invalid limit: must be between 1 and 100.');
  const newestFirst = records.toReversed();
  const rest = newestFirst.slice(after ? newestFirst.findIndex((record) => record.id === after) + 1 : 0);
  return listOf(rest.slice(0, limit).map(show), rest.length > limit);
}

export function customerToList(account, customerId: string) {
  forbid(!customerId, 'The stand-in lists for one customer at a time.');
  const customer = account.records.read(customerId);
  if (customer.deleted && !account.traits.listsDeletedCustomers) throw missing(customerId);
  return customer;
}

function expandPath(holder, [field, ...deeper]: string[], retrieve): void {
  if (Array.isArray(holder)) return holder.forEach((each) => expandPath(each, [field, ...deeper], retrieve));
  forbid(!(field in holder), `This property cannot be expanded (${field}).`);
  if (typeof holder[field] === 'string') holder[field] = retrieve(holder[field]);
  if (holder[field] && deeper.length > 0) expandPath(holder[field], deeper, retrieve);
}

export function expand(response, paths: string[], retrieve) {
  for (const path of paths) {
    const fields = path.split('.');
    forbid(fields.length > MAX_EXPANSION_LEVELS, 'You cannot expand more than 4 levels of a property.');
    expandPath(response, fields, retrieve);
  }
  return response;
}
