import { parse, type GenericSchema } from 'valibot';
import type { ShelvesPort } from '#ports/server/shelf.ts';

export function memoryShelves(): ShelvesPort {
  const maps = new Map<string, Map<string, unknown>>();
  return {
    open<T>(name: string, schema: GenericSchema<unknown, T>) {
      const map = maps.get(name) ?? new Map<string, unknown>();
      maps.set(name, map);
      // Parsing copies, so a caller never holds the stored value.
      const copy = (value: unknown) => parse(schema, value);
      return {
        get: (key) => (map.has(key) ? copy(map.get(key)) : undefined),
        set: (key, value) => void map.set(key, copy(value)),
        delete: (key) => void map.delete(key),
        values: () => [...map.values()].map(copy),
      };
    },
    atomically: (work) => work(),
  };
}
