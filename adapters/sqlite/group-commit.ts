import type { DatabaseSync } from 'node:sqlite';
import { atomically } from './database.ts';

interface Waiting {
  work: () => boolean;
  resolve: (written: boolean) => void;
  reject: (error: unknown) => void;
}

/** Runs all the work that one turn of the event loop brings in one transaction, which pays for one sync to disk. */
export function groupCommit(database: DatabaseSync): (work: () => boolean) => Promise<boolean> {
  const waiting: Waiting[] = [];

  function flush() {
    const group = waiting.splice(0);
    try {
      const outcomes = atomically(database, () => group.map(({ work }) => work()));
      group.forEach(({ resolve }, index) => resolve(outcomes[index] === true));
    } catch (error) {
      for (const { reject } of group) reject(error);
    }
  }

  return (work) =>
    new Promise((resolve, reject) => {
      if (waiting.push({ work, resolve, reject }) === 1) setImmediate(flush);
    });
}
