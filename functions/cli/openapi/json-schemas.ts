import { toJsonSchema, toJsonSchemaDefs, type ConversionConfig, type JsonSchema } from '@valibot/to-json-schema';
import type * as v from 'valibot';
import { SubscriptionOverview, SwitchQuote } from '#ports/callables.ts';
import { Invoice } from '#ports/invoice.ts';
import { Activity, LocalActivity } from '#ports/records/account.ts';
import {
  CreditSummary,
  Entitlements,
  SubscriptionListing,
  UserSubscription,
} from '#ports/records/user-subscription.ts';

/** These get a name, and so a type of their own in a generated client. Any other is written out where it is used. */
const NAMED = {
  Activity,
  CreditSummary,
  Entitlements,
  Invoice,
  LocalActivity,
  SubscriptionListing,
  SubscriptionOverview,
  SwitchQuote,
  UserSubscription,
};

export const schemaPath = (name: string): string => `#/components/schemas/${name}`;

const CONVERSION: ConversionConfig = {
  target: 'draft-2020-12',
  // The last schema of a pipe is the one that has a shape: see `payload` and `Timestamp`.
  typeMode: 'output',
  overrideRef: ({ referenceId }) => schemaPath(referenceId),
  overrideSchema: ({ valibotSchema }) =>
    valibotSchema.type === 'date' ? { type: 'string', format: 'date-time' } : undefined,
  // A check that JSON Schema cannot state is put in words. The server still makes it.
  overrideAction({ valibotAction: action, jsonSchema, errors }) {
    if (!errors) return undefined;
    const description = 'message' in action && typeof action.message === 'string' ? action.message : undefined;
    const { pattern: _, ...withoutPattern } = jsonSchema;
    return { ...(action.type === 'regex' ? withoutPattern : jsonSchema), ...(description && { description }) };
  },
};

export const namedSchemas = (): Record<string, JsonSchema> => toJsonSchemaDefs(NAMED, CONVERSION);

/** What the schema's values look like as JSON. Throws if it has no such form. */
export function onTheWire(schema: v.GenericSchema): JsonSchema {
  const { $schema: _, $defs: __, ...converted } = toJsonSchema(schema, { ...CONVERSION, definitions: NAMED });
  return converted;
}
