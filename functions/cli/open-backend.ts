import { globSync } from 'node:fs';
import type { Container } from 'inversify';
import { terminalLog } from '#adapters/node/log.ts';
import { systemClock } from '#adapters/node/system.ts';
import { tokens } from '#adapters/tokens.ts';
import { readSettings } from '#functions/settings-file.ts';
import type { ProjectName } from '#core/domain/hosts.ts';
import { trustedClock } from '#core/server/kit/trusted-clock.ts';
import { AppError } from '#ports/errors.ts';
import { readDataDir } from '../local/environment.ts';

interface Needs {
  /** Without one, the local backend is opened. */
  project?: ProjectName;
  usesStripe?: boolean;
  /** Whether the command makes sense before the local server has ever run. */
  mayCreate?: boolean;
}

export interface OpenedBackend {
  container: Container;
  /** The database or the project, in words. */
  where: string;
  /** `null` for a project. */
  dataDir: string | null;
  close: () => void;
}

async function openLocal({ mayCreate }: Needs): Promise<OpenedBackend> {
  const dataDir = readDataDir(process.env);
  // Opening would make an empty database, in which an audit finds nothing wrong.
  if (!mayCreate && globSync('*.sqlite', { cwd: dataDir }).length === 0) {
    throw new AppError('not-found', `There is no data in ${dataDir}. Set DATA_DIR, or choose a --project.`);
  }
  const { openLocalBackend } = await import('../local/container.ts');
  const { container, databaseFile, close } = openLocalBackend({ dataDir });
  return { container, where: databaseFile, dataDir, close };
}

async function openProject(name: ProjectName, { usesStripe }: Needs): Promise<OpenedBackend> {
  const { isPlaceholder, readStripeKey } = await import('./setup/target.ts');
  const settings = readSettings();
  const target = { settings, name, env: process.env };
  if (isPlaceholder(target, 'projectId') && !process.env.FIRESTORE_EMULATOR_HOST) {
    const fix = 'Run this beside settings.json, or name that file in SETTINGS_FILE.';
    throw new AppError('invalid-argument', `${name}.projectId is not set. ${fix}`);
  }
  if (usesStripe) readStripeKey(target);
  const { projectId } = settings[name];
  const { productionContainer } = await import('../cloud/container.ts');
  const options = { log: terminalLog, stripeApiUrl: process.env.STRIPE_API_URL };
  const open = (clock = systemClock) => productionContainer(settings, projectId, { ...options, clock });
  // This computer's clock may be wrong, and it dates what a command stores. Many commands work while Stripe is down.
  const stripesTime =
    usesStripe &&
    (await open()
      .get(tokens.payments)
      .fetchTime()
      .catch(() => null));
  const container = open(stripesTime ? trustedClock(systemClock, stripesTime) : systemClock);
  return { container, where: `the project ${projectId}`, dataDir: null, close: () => {} };
}

/** The backend that an operator's command works on. */
export const openBackend = (needs: Needs): Promise<OpenedBackend> =>
  needs.project ? openProject(needs.project, needs) : openLocal(needs);
