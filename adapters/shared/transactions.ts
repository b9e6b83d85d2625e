import { documentPath, type Collection, type Fields } from '#ports/collections.ts';
import { AppError } from '#ports/errors.ts';
import type { StorePort, Transaction } from '#ports/server/store.ts';

const MAX_RETRIES = 10;

/** A document in its stored form, which is `undefined` if it is absent. */
export interface Slot<Stored> {
  collection: string;
  id: string;
  stored: Stored | undefined;
}

/** What a store supplies to get transactions. A document whose stored form is still `===` has not changed. */
export interface Engine<Stored> {
  encode(fields: Fields): Stored;
  decode(stored: Stored): unknown;
  read(collection: string, id: string): Stored | undefined;
  /** Runs the check and, if it passes, makes the writes, all as one step. */
  writeIf(check: () => boolean, writes: Slot<Stored>[]): Promise<boolean>;
}

function record<Stored>(engine: Engine<Stored>) {
  const reads: Slot<Stored>[] = [];
  const writes = new Map<string, Slot<Stored>>();
  const mustBeAbsent: Slot<Stored>[] = [];
  let createsOwnWrite = false;

  const slot = (collection: Collection<Fields>, id: string, data?: Fields) => ({
    collection: collection.path,
    id,
    stored: data && engine.encode(data),
  });

  const transaction: Transaction = {
    async get(collection, id) {
      if (writes.size > 0) throw new AppError('internal', 'A transaction must make all its reads before its writes.');
      documentPath(collection, id);
      const stored = engine.read(collection.path, id);
      reads.push({ collection: collection.path, id, stored });
      return stored === undefined ? null : collection.parse(engine.decode(stored));
    },
    create(collection, id, data) {
      const earlier = writes.get(documentPath(collection, id));
      if (!earlier) mustBeAbsent.push(slot(collection, id));
      else if (earlier.stored !== undefined) createsOwnWrite = true;
      transaction.set(collection, id, data);
    },
    set: (collection, id, data) => void writes.set(documentPath(collection, id), slot(collection, id, data)),
    remove: (collection, id) => void writes.set(documentPath(collection, id), slot(collection, id)),
  };

  const holds = ({ collection, id, stored }: Slot<Stored>) => engine.read(collection, id) === stored;
  const isCurrent = () => reads.every(holds);
  const canCreate = () => !createsOwnWrite && mustBeAbsent.every(holds);

  async function commit(): Promise<boolean> {
    if (writes.size === 0) return isCurrent();
    if (await engine.writeIf(() => isCurrent() && canCreate(), [...writes.values()])) return true;
    if (isCurrent() && !canCreate()) throw new AppError('internal', 'A document to be created already exists.');
    return false;
  }

  return { transaction, isCurrent, commit };
}

/** Optimistic and serializable: a body commits only if all that it read is unchanged, and otherwise runs again. */
export function documentAccess<Stored>(engine: Engine<Stored>): Pick<StorePort, 'get' | 'transact'> {
  let lastInLine: Promise<unknown> = Promise.resolve();

  async function attempt<Result>(body: (transaction: Transaction) => Promise<Result>) {
    const { transaction, isCurrent, commit } = record(engine);
    let result: Result;
    try {
      result = await body(transaction);
    } catch (error) {
      // A refusal that rests on stale reads is as wrong as a write that does.
      if (isCurrent()) throw error;
      return null;
    }
    return (await commit()) ? { result } : null;
  }

  async function retry<Result>(body: (transaction: Transaction) => Promise<Result>) {
    for (let retries = 0; retries < MAX_RETRIES; retries++) {
      const outcome = await attempt(body);
      if (outcome) return outcome.result;
    }
    throw new AppError('aborted', 'Too much is changing at once. Please try again.');
  }

  return {
    async get(collection, id) {
      documentPath(collection, id);
      const stored = engine.read(collection.path, id);
      return stored === undefined ? null : collection.parse(engine.decode(stored));
    },
    async transact(body) {
      const outcome = await attempt(body);
      if (outcome) return outcome.result;
      // The losers retry one at a time, so n rivals take 2n runs and not n².
      const turn = lastInLine.then(() => retry(body));
      lastInLine = turn.catch(() => {});
      return turn;
    },
  };
}
