import { join } from 'node:path';
import { openDatabase } from '#adapters/sqlite/database.ts';
import { sqliteShelves } from '#adapters/sqlite/shelves.ts';
import { sqliteStore } from '#adapters/sqlite/store.ts';
import { newFolder, openServer } from '../local/harness.ts';
import { authContract } from './auth-contract.ts';
import { billingContract } from './billing-contract.ts';
import { documentStoreContract } from './document-store-contract.ts';
import { identityContract } from './identity-contract.ts';
import { shelvesContract } from './shelves-contract.ts';
import { storeContract } from './store-contract.ts';

const newDatabase = () => openDatabase(join(newFolder(), 'test.sqlite'));

storeContract('SQLite', () => sqliteStore(newDatabase()));
shelvesContract('SQLite', () => sqliteShelves(newDatabase()));
identityContract('SQLite', openServer);
authContract('HTTP', openServer);
documentStoreContract('HTTP', openServer);
billingContract('HTTP', openServer);
