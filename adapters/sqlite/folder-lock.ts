import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { AppError, messageOf } from '#ports/errors.ts';

/**
 * Keeps a second server out of the folder until the result is called. The lock is SQLite's, on an empty file, so the
 * operating system lifts it however the process ends.
 */
export function lockFolder(folder: string): () => void {
  let database: DatabaseSync | undefined;
  try {
    database = new DatabaseSync(join(folder, 'server.lock'));
    database.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE');
    return database.close.bind(database);
  } catch (cause) {
    database?.close();
    const problem = messageOf(cause).includes('database is locked')
      ? `Another server is running on ${folder}. Stop it, or set`
      : `Cannot lock ${folder}: ${messageOf(cause)}. Set`;
    throw new AppError('unavailable', `${problem} DATA_DIR to another folder.`, { cause });
  }
}
