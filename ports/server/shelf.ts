import type { GenericSchema } from 'valibot';

/** A named map of records. Reads return copies, so a change counts only once it is `set`. */
export interface Shelf<T> {
  get(key: string): T | undefined;
  set(key: string, value: T): void;
  delete(key: string): void;
  /** In order of first insertion. */
  values(): T[];
}

/** Where the in-memory identity, payment and mail adapters keep their state: in maps, or in SQLite. */
export interface ShelvesPort {
  open<T>(name: string, schema: GenericSchema<unknown, T>): Shelf<T>;
  /** A crash keeps all of the work's writes or none. */
  atomically<Result>(work: () => Result): Result;
}
