import * as v from 'valibot';
import type { Account } from './account.ts';
import { misuse } from './refusals.ts';
import type { Json } from './schemas.ts';
import type { Views } from './views/views.ts';

export interface Call<Params = unknown> {
  account: Account;
  views: Views;
  /** The id in the path. */
  id: string;
  params: Params;
}

export interface Route {
  /** The SDK's type of the parameters. */
  type: string;
  run(call: Call): Json;
}

/** An object with these fields and no others. Every object in a route's parameters is one, at any depth. */
export const only = v.strictObject;

export type ParamsOf<Modeled extends v.ObjectEntries> = v.InferOutput<v.StrictObjectSchema<Modeled, undefined>>;

export const text = v.string();
export const whole = v.pipe(v.number(), v.integer(), v.minValue(0));
export const metadata = v.optional(v.record(text, text));
export const toggle = v.optional(only({ enabled: v.boolean() }));

function explain(issue: v.BaseIssue<unknown>): string {
  const path = v.getDotPath(issue);
  if (issue.input === undefined) return `The stand-in needs \`${path}\`.`;
  if (issue.expected === 'never') return `The stand-in does not model \`${path}\`.`;
  return `The stand-in does not model \`${path}\` as ${issue.received}, only as ${issue.expected}.`;
}

/**
 * A route with the parameters that it models. Any other is refused, since to ignore it would let a test pass on a
 * request that Stripe acts on. With no handler, the route retrieves the object.
 */
export function route<Modeled extends v.ObjectEntries>(
  type: string,
  modeled: Modeled,
  handle: (call: Call<ParamsOf<Modeled>>) => Json = ({ views, id }) => views.retrieve(id),
): Route {
  return {
    type,
    run(call) {
      const parsed = v.safeParse(only(modeled), call.params);
      if (!parsed.success) throw misuse(parsed.issues.map(explain).join(' '));
      return handle({ ...call, params: parsed.output });
    },
  };
}
