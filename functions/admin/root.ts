import { existsSync } from 'node:fs';
import { terminalLog } from '#adapters/node/log.ts';
import { readSettings } from '#adapters/node/settings-file.ts';
import type { ProjectName } from '#core/domain/hosts.ts';
import type { Server } from '#core/server/server.ts';
import { AppError } from '#ports/errors.ts';
import { readDataDir } from '../local/environment.ts';
import { resolveServer } from '../resolve-server.ts';

export interface AdminOptions {
  /** Without one, the local backend. */
  project?: ProjectName;
  json?: boolean;
  yes?: boolean;
}

export interface Operator {
  admin: Server['admin'];
  /** Named in every confirmation, so that nobody deletes from the wrong place. */
  where: string;
  close(): void;
}

async function openLocal(): Promise<Operator> {
  const dataDir = readDataDir(process.env);
  if (!existsSync(dataDir)) {
    throw new AppError('not-found', `There is no data in ${dataDir}. Set DATA_DIR, or choose a --project.`);
  }
  const { openLocalBackend } = await import('../local/container.ts');
  const { container, databaseFile, close } = openLocalBackend({ dataDir });
  return { admin: resolveServer(container).admin, where: databaseFile, close };
}

async function openProject(name: ProjectName): Promise<Operator> {
  const settings = readSettings();
  const { projectId } = settings[name];
  if (!process.env.STRIPE_SECRET_KEY) {
    throw new AppError('invalid-argument', `Set STRIPE_SECRET_KEY to the key that the project ${projectId} uses.`);
  }
  const { productionContainer } = await import('../cloud/container.ts');
  const options = { log: terminalLog, stripeApiUrl: process.env.STRIPE_API_URL };
  const { admin } = resolveServer(productionContainer(settings, projectId, options));
  return { admin, where: `the project ${projectId}`, close: () => {} };
}

export const openOperator = ({ project }: AdminOptions): Promise<Operator> =>
  project ? openProject(project) : openLocal();
