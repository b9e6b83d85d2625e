import type { DatabaseSync } from 'node:sqlite';
import { ContainerModule } from 'inversify';
import { tokens } from '#adapters/tokens.ts';
import { sqliteShelves } from './shelves.ts';
import { sqliteStore } from './store.ts';

export const sqliteModule = (database: DatabaseSync) =>
  new ContainerModule(({ bind }) => {
    const store = sqliteStore(database);
    bind(tokens.store).toConstantValue(store);
    bind(tokens.changeFeed).toConstantValue(store);
    bind(tokens.shelves).toConstantValue(sqliteShelves(database));
  });
