import { globSync } from 'node:fs';
import type { Container } from 'inversify';
import { terminalLog } from '#adapters/node/log.ts';
import { readSettings } from '#adapters/node/settings-file.ts';
import { tokens } from '#adapters/tokens.ts';
import type { ProjectName } from '#core/domain/hosts.ts';
import type { Server } from '#core/server/server.ts';
import { AppError } from '#ports/errors.ts';
import { readDataDir } from '../../local/environment.ts';
import { resolveServer } from '../../resolve-server.ts';

export interface AdminOptions {
  /** The Firebase project to work on. Without one, commands work on the local backend. */
  project?: ProjectName;
  json?: boolean;
  yes?: boolean;
}

export interface Operator {
  admin: Server['admin'];
  emailOf: (uid: string) => Promise<string | null>;
  /** Named in every confirmation, so that nobody deletes from the wrong place. */
  where: string;
  close(): void;
}

const operatorOf = (container: Container, where: string, close = () => {}): Operator => ({
  admin: resolveServer(container).admin,
  emailOf: async (uid) => (await container.get(tokens.identity).findByUid(uid))?.email ?? null,
  where,
  close,
});

async function openLocal(): Promise<Operator> {
  const dataDir = readDataDir(process.env);
  // Opening would make an empty database, in which an audit finds nothing wrong.
  if (globSync('*.sqlite', { cwd: dataDir }).length === 0) {
    throw new AppError('not-found', `There is no data in ${dataDir}. Set DATA_DIR, or choose a --project.`);
  }
  const { openLocalBackend } = await import('../../local/container.ts');
  const { container, databaseFile, close } = openLocalBackend({ dataDir });
  return operatorOf(container, databaseFile, close);
}

async function openProject(name: ProjectName): Promise<Operator> {
  const { isPlaceholder, readStripeKey } = await import('../setup/target.ts');
  const settings = readSettings();
  const target = { settings, name, env: process.env };
  if (isPlaceholder(target, 'projectId') && !process.env.FIRESTORE_EMULATOR_HOST) {
    const fix = 'Run this beside settings.json, or name that file in SETTINGS_FILE.';
    throw new AppError('invalid-argument', `${name}.projectId is not set. ${fix}`);
  }
  readStripeKey(target);
  const { projectId } = settings[name];
  const { productionContainer } = await import('../../cloud/container.ts');
  const options = { log: terminalLog, stripeApiUrl: process.env.STRIPE_API_URL };
  return operatorOf(productionContainer(settings, projectId, options), `the project ${projectId}`);
}

export const openOperator = ({ project }: AdminOptions): Promise<Operator> =>
  project ? openProject(project) : openLocal();
