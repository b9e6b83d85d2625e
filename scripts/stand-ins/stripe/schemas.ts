import { hash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Ajv } from 'ajv';
import Stripe from 'stripe';
import { ROOT } from './root.ts';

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
  return JSON.parse(readFileSync(file, 'utf8'));
}

const EMPTY = { null: null, string: '', number: 0, boolean: false, array: [] };

/** The value, with the emptiest thing that the schema allows in every required field that it leaves out. */
function completed(schema, value) {
  const choices = schema.anyOf ?? [schema];
  if (value === undefined) {
    const choice = choices.find((each) => each.type === 'null') ?? choices[0];
    return choice.type === 'object' ? completed(choice, {}) : (choice.enum?.[0] ?? EMPTY[choice.type]);
  }
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) {
    const items = choices.find((each) => each.items)?.items ?? {};
    return value.map((item) => completed(items, item));
  }
  const { properties = {}, required = [] } = choices.find((each) => each.type === 'object') ?? {};
  const given = Object.keys(value).filter((name) => value[name] !== undefined);
  const names = new Set([...required, ...given]);
  return Object.fromEntries([...names].map((name) => [name, completed(properties[name] ?? {}, value[name])]));
}

export async function loadSchemas(names: string[]) {
  const schemas = await cachedSchemas(names);
  const options = { strict: false, validateSchema: false, code: { optimize: false } };
  const exact = new Ajv(options);
  const coercing = new Ajv({ ...options, coerceTypes: true });

  function problemWith(ajv, name: string, value: unknown): string | null {
    const validate = ajv.compile(schemas[name]);
    if (validate(value)) return null;
    const problems = validate.errors.map(({ instancePath, message, params }) =>
      [instancePath, message, params.additionalProperty].filter(Boolean).join(' '),
    );
    return `${name}: ${problems.join('; ')}`;
  }

  return {
    /** Also turns the form's text into the numbers and booleans that the type has. */
    problemWithRequest: (name: string, params: object) => problemWith(coercing, name, params),

    /** A whole object of the named type. It throws if the fields do not fit the type. */
    build(name: string, fields: object) {
      const object = completed(schemas[name], fields);
      const problem = problemWith(exact, name, object);
      if (problem) throw new Error(`The stand-in built a wrong ${problem}`);
      return object;
    },
  };
}
