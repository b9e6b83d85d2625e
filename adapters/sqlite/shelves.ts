import type { DatabaseSync } from 'node:sqlite';
import { parse, type GenericSchema } from 'valibot';
import type { ShelvesPort } from '#ports/server/shelf.ts';
import { atomically } from './database.ts';

export function sqliteShelves(database: DatabaseSync): ShelvesPort {
  const select = database.prepare('SELECT json FROM shelves WHERE shelf = ? AND key = ?');
  const selectAll = database.prepare('SELECT json FROM shelves WHERE shelf = ? ORDER BY position');
  const upsert = database.prepare(
    'INSERT INTO shelves (shelf, key, json) VALUES (?, ?, ?) ON CONFLICT (shelf, key) DO UPDATE SET json = excluded.json',
  );
  const remove = database.prepare('DELETE FROM shelves WHERE shelf = ? AND key = ?');

  return {
    open<T>(name: string, schema: GenericSchema<unknown, T>) {
      const read = (row: Record<string, unknown>) => parse(schema, JSON.parse(String(row.json)));
      return {
        get(key) {
          const row = select.get(name, key);
          return row && read(row);
        },
        set: (key, value) => void upsert.run(name, key, JSON.stringify(parse(schema, value))),
        delete: (key) => void remove.run(name, key),
        values: () => selectAll.all(name).map(read),
      };
    },
    atomically: (work) => atomically(database, work),
  };
}
