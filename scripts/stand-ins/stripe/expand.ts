import { forbid, misuse } from './refusals.ts';
import { isJson, type Json } from './schemas.ts';
import type { Views } from './views/views.ts';

const MAX_LEVELS = 4;

const EXPANDABLE_ID = /^[a-z]+_[\da-f]{32}|^cold-open-/;

function expandValue(views: Views, value: unknown, [field, ...deeper]: string[]): unknown {
  if (Array.isArray(value)) return value.map((each) => expandValue(views, each, field ? [field, ...deeper] : []));
  const holder = typeof value === 'string' && EXPANDABLE_ID.test(value) ? views.retrieve(value) : value;
  if (field === undefined || holder === null) return holder;
  const refusal = misuse(`This property cannot be expanded (${field}).`);
  if (!isJson(holder)) throw refusal;
  const inner = field in holder ? holder[field] : views.included(holder, field);
  const result = expandValue(views, inner, deeper);
  if (typeof result !== 'object') throw refusal;
  return { ...holder, [field]: result };
}

/** Puts objects in the place of their ids, and adds the lists that come only on request. */
export function expand(views: Views, response: Json, paths: string[]): unknown {
  return paths.reduce<unknown>((expanded, path) => {
    const fields = path.split('.');
    forbid(fields.length > MAX_LEVELS, 'You cannot expand more than 4 levels of a property.');
    return expandValue(views, expanded, fields);
  }, response);
}
