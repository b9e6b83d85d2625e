import { hash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Ajv } from 'ajv';
import Stripe from 'stripe';
import * as v from 'valibot';
import { ROOT } from './root.ts';
import type { Schema } from './schema.ts';

export type Json = Record<string, unknown>;

export const isJson = (value: unknown): value is Json => typeof value === 'object' && value !== null;

const SchemaFile = v.pipe(v.string(), v.parseJson(), v.record(v.string(), v.custom<Schema>(isJson)));

const DERIVER = new URL('derive-schemas.ts', import.meta.url);

/** Deriving takes seconds, so the result is kept for as long as the SDK, the names and the deriver stay the same. */
async function cachedSchemas(names: string[]) {
  const key = hash('sha256', [Stripe.PACKAGE_VERSION, ...names, readFileSync(DERIVER, 'utf8')].join()).slice(0, 16);
  const file = join(ROOT, '.cache', `stripe-schemas-${key}.json`);
  if (!existsSync(file)) {
    const { deriveSchemas } = await import('./derive-schemas.ts');
    const draft = `${file}.${crypto.randomUUID()}`;
    mkdirSync(join(ROOT, '.cache'), { recursive: true });
    writeFileSync(draft, JSON.stringify(deriveSchemas(names)));
    renameSync(draft, file);
  }
  return v.parse(SchemaFile, readFileSync(file, 'utf8'));
}

const EMPTY = { null: null, string: '', number: 0, boolean: false, array: [] };

/** The value, with the emptiest thing that the schema allows in every required field that it leaves out. */
function completed(schema: Schema, value: unknown): unknown {
  const choices = schema.anyOf ?? [schema];
  if (value === undefined) {
    const [choice = {}] = [...choices.filter((each) => each.type === 'null'), ...choices];
    if (choice.type === 'object') return completedObject(choice, {});
    return choice.type ? EMPTY[choice.type] : choice.enum?.[0];
  }
  if (Array.isArray(value)) {
    const items = choices.find((each) => each.items)?.items ?? {};
    return value.map((item) => completed(items, item));
  }
  return isJson(value) ? completedObject(choices.find((each) => each.type === 'object') ?? {}, value) : value;
}

function completedObject({ properties = {}, required = [] }: Schema, value: Json): Json {
  const given = Object.keys(value).filter((name) => value[name] !== undefined);
  const names = new Set([...required, ...given]);
  return Object.fromEntries([...names].map((name) => [name, completed(properties[name] ?? {}, value[name])]));
}

export type Schemas = Awaited<ReturnType<typeof loadSchemas>>;

export async function loadSchemas(names: string[]) {
  const schemas = await cachedSchemas(names);
  const options = { strict: false, validateSchema: false, code: { optimize: false } };
  const exact = new Ajv(options);
  const coercing = new Ajv({ ...options, coerceTypes: true });

  function schemaOf(name: string): Schema {
    const schema = schemas[name];
    if (!schema) throw new Error(`The stand-in has no schema for ${name}.`);
    return schema;
  }

  function problemWith(ajv: Ajv, name: string, value: unknown): string | null {
    const validate = ajv.compile(schemaOf(name));
    if (validate(value)) return null;
    const problems = validate.errors?.map(({ instancePath, message, params }) =>
      [instancePath, message, params.additionalProperty].filter(Boolean).join(' '),
    );
    return `${name}: ${problems?.join('; ')}`;
  }

  return {
    /** Also turns the form's text into the numbers and booleans that the type has. */
    problemWithRequest: (name: string, params: object) => problemWith(coercing, name, params),

    /** A whole object of the named type. It throws if the fields do not fit the type. */
    build(name: string, fields: Json): Json {
      const object = completedObject(schemaOf(name), fields);
      const problem = problemWith(exact, name, object);
      if (problem) throw new Error(`The stand-in built a wrong ${problem}`);
      return object;
    },
  };
}
