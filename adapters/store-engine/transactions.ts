import { documentPath, requireDocumentId, type Collection, type Fields } from '#ports/collections.ts';
import { AppError } from '#ports/errors.ts';
import { createQueue } from '#ports/queue.ts';
import type { StorePort, Transaction } from '#ports/server/store.ts';

const MAX_RETRIES = 10;

/** One document, whose value is `undefined` if it is absent. */
interface Slot<Value> {
  collection: string;
  id: string;
  value: Value | undefined;
}

/** What a store supplies to get transactions. A document whose stored form is still `===` has not changed. */
export interface Engine<Stored, Encoded> {
  encode(fields: Fields): Encoded;
  decode(stored: Stored): unknown;
  read(collection: string, id: string): Stored | undefined;
  /** Runs the check and, if it passes, makes the writes, all as one step. */
  writeIf(check: () => boolean, writes: Slot<Encoded>[]): Promise<boolean>;
}

type OnCommit = (writes: Slot<unknown>[]) => void;

function record<Stored, Encoded>(engine: Engine<Stored, Encoded>, onCommit: OnCommit) {
  const reads: Slot<Stored>[] = [];
  const writes = new Map<string, Slot<Encoded>>();
  const mustBeAbsent: Slot<unknown>[] = [];
  let createsOwnWrite = false;

  const slot = (collection: Collection<Fields>, id: string, data?: Fields) => ({
    collection: collection.path,
    id,
    value: data && engine.encode(data),
  });

  const transaction: Transaction = {
    async get(collection, id) {
      if (writes.size > 0) throw new AppError('internal', 'A transaction must make all its reads before its writes.');
      requireDocumentId(id);
      const stored = engine.read(collection.path, id);
      reads.push({ collection: collection.path, id, value: stored });
      return stored === undefined ? null : collection.parse(engine.decode(stored));
    },
    create(collection, id, data) {
      const earlier = writes.get(documentPath(collection, id));
      if (!earlier) mustBeAbsent.push(slot(collection, id));
      else if (earlier.value !== undefined) createsOwnWrite = true;
      transaction.set(collection, id, data);
    },
    set: (collection, id, data) => void writes.set(documentPath(collection, id), slot(collection, id, data)),
    remove: (collection, id) => void writes.set(documentPath(collection, id), slot(collection, id)),
  };

  const holds = ({ collection, id, value }: Slot<unknown>) => engine.read(collection, id) === value;
  const isCurrent = () => reads.every(holds);
  const canCreate = () => !createsOwnWrite && mustBeAbsent.every(holds);

  async function commit(): Promise<boolean> {
    if (writes.size === 0) return isCurrent();
    const slots = [...writes.values()];
    if (await engine.writeIf(() => isCurrent() && canCreate(), slots)) {
      onCommit(slots);
      return true;
    }
    if (isCurrent() && !canCreate()) throw new AppError('internal', 'A document to be created already exists.');
    return false;
  }

  return { transaction, isCurrent, commit };
}

/** Optimistic and serializable: a body commits only if all that it read is unchanged, and otherwise runs again. */
export function documentAccess<Stored, Encoded>(
  engine: Engine<Stored, Encoded>,
  onCommit: OnCommit,
): Pick<StorePort, 'get' | 'transact'> {
  const inTurn = createQueue();

  async function attempt<Result>(body: (transaction: Transaction) => Promise<Result>) {
    const { transaction, isCurrent, commit } = record(engine, onCommit);
    let result: Result;
    try {
      result = await body(transaction);
    } catch (error) {
      // The body may have thrown only because it read outdated documents. In that case it runs again.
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
      requireDocumentId(id);
      const stored = engine.read(collection.path, id);
      return stored === undefined ? null : collection.parse(engine.decode(stored));
    },
    async transact(body) {
      const outcome = await attempt(body);
      if (outcome) return outcome.result;
      // Conflicting transactions retry one at a time, so that n of them take 2n runs and not n².
      return inTurn(() => retry(body));
    },
  };
}
