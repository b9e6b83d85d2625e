import type { ContainerModule } from 'inversify';
import { API_PATHS } from '#adapters/protocol/callable-protocol.ts';
import { CALLABLE_REGION } from '#ports/callables.ts';
import { AppError } from '#ports/errors.ts';
import { placeholderSettings, type Settings } from '#ports/settings.ts';
import { sessionIn, type StoredSession } from './session-file.ts';

export interface DesktopOptions {
  backend: 'local' | 'emulator' | 'firebase';
  /** The origin of the website, if not the backend's usual one. */
  site?: string;
  sessionFile: string;
}

export interface DesktopBackend {
  site: string;
  functionsUrl: string;
  /** Binds `tokens.auth`, `tokens.documents` and `tokens.billing`. */
  module: ContainerModule;
  close: () => Promise<void>;
}

async function local({ site = `http://localhost:${process.env.PORT || 4173}`, sessionFile }: DesktopOptions) {
  const { httpClientModule } = await import('#adapters/http/module.ts');
  return {
    site,
    functionsUrl: site + API_PATHS.functions,
    module: httpClientModule({ origin: site, storage: sessionIn(sessionFile, site) }),
    close: () => Promise.resolve(),
  };
}

async function firebaseSdk() {
  const [connection, module, emulators] = await Promise.all([
    import('#adapters/firebase/node-connection.ts'),
    import('#adapters/firebase/module.ts'),
    import('#adapters/firebase/emulators.ts'),
  ]);
  return { ...connection, ...module, ...emulators };
}

const asWebStorage = ({ read, write }: StoredSession) => ({
  getItem: read,
  setItem: (_key: string, session: string) => write(session),
  removeItem: () => write(null),
});

async function emulator({ site, sessionFile }: DesktopOptions, { development }: Settings) {
  const {
    FIREBASE_AUTH_EMULATOR_HOST: auth,
    FIRESTORE_EMULATOR_HOST: firestore,
    FUNCTIONS_EMULATOR_HOST: functions,
  } = process.env;
  if (!site || !auth || !firestore || !functions) {
    throw new AppError(
      'invalid-argument',
      'The emulators need --site, FIREBASE_AUTH_EMULATOR_HOST, FIRESTORE_EMULATOR_HOST and FUNCTIONS_EMULATOR_HOST.',
    );
  }

  const { connectInNode, disconnect, firebaseModule, toEmulators } = await firebaseSdk();
  const storage = asWebStorage(sessionIn(sessionFile, `emulator ${auth}`));
  const connection = toEmulators(connectInNode(development, storage), { auth, firestore, functions });
  return {
    site,
    functionsUrl: `http://${functions}/${development.projectId}/${CALLABLE_REGION}`,
    module: firebaseModule(() => connection),
    close: () => disconnect(connection),
  };
}

async function firebase({ site, sessionFile }: DesktopOptions, settings: Settings) {
  const name = site === `https://${settings.development.host}` ? 'development' : 'production';
  const project = settings[name];
  if (site !== undefined && site !== `https://${project.host}`) {
    throw new AppError(
      'invalid-argument',
      `${site} is neither the production nor the development host in the settings.`,
    );
  }
  const missing = placeholderSettings(settings).filter(
    (setting) => setting.startsWith(name) && !/stripe/.test(setting),
  );
  if (missing.length > 0) {
    throw new AppError('invalid-argument', `The settings name no Firebase project yet. Set ${missing.join(', ')}.`);
  }

  const { connectInNode, disconnect, firebaseModule } = await firebaseSdk();
  const connection = connectInNode(project, asWebStorage(sessionIn(sessionFile, project.projectId)));
  return {
    site: `https://${project.host}`,
    functionsUrl: `https://${CALLABLE_REGION}-${project.projectId}.cloudfunctions.net`,
    module: firebaseModule(() => connection),
    close: () => disconnect(connection),
  };
}

export const connectBackend = (options: DesktopOptions, settings: Settings): Promise<DesktopBackend> =>
  ({ local, emulator, firebase })[options.backend](options, settings);
