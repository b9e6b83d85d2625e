import type { Collection, Fields, Identified } from '../collections.ts';
import type { CreditEntry, EntryType } from '../records/credit-entry.ts';
import type { Observer, Unsubscribe } from './observer.ts';

/** Stands for the server's clock in a write. It is plain JSON, so it crosses HTTP as it is. */
export const serverTime = { '.sv': 'timestamp' } as const;

export const isServerTime = (value: unknown): boolean =>
  typeof value === 'object' && value !== null && '.sv' in value && value['.sv'] === 'timestamp';

export type Write<T> = { [Field in keyof T]?: T[Field] | (Date extends T[Field] ? typeof serverTime : never) };

export interface EntryFilter {
  types: readonly EntryType[];
  limit: number;
}

/**
 * The documents that a client may touch, as the signed-in user or as nobody.
 * A refusal is `permission-denied`. With no connection a read or write rejects, and does not hang.
 */
export interface DocumentStorePort {
  get<T extends Fields>(collection: Collection<T>, id: string): Promise<T | null>;
  /** Creates the document, or changes the given fields of it. */
  merge<T extends Fields>(collection: Collection<T>, id: string, fields: Write<T>): Promise<void>;
  add<T extends Fields>(collection: Collection<T>, fields: Write<T>): Promise<void>;
  remove(collection: Collection<Fields>, id: string): Promise<void>;
  /** Reports the present state, then each confirmed change. */
  watch<T extends Fields>(collection: Collection<T>, id: string, observer: Observer<T | null>): Unsubscribe;
  /** Newest first. */
  watchEntries(uid: string, filter: EntryFilter, observer: Observer<Identified<CreditEntry>[]>): Unsubscribe;
}
