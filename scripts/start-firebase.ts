import { relative } from 'node:path';
import { messageOf } from '#ports/errors.ts';
import { startEmulators } from './emulators.ts';
import { hasFirestoreEmulator, HOW_TO_GET_FIRESTORE } from './firebase/firestore-jar.ts';

const DEFAULT_PORT = 4173;
const SWEEP_EVERY_MS = 20_000;

const DESKTOP_VARIABLES = [
  'FIREBASE_AUTH_EMULATOR_HOST',
  'FIRESTORE_EMULATOR_HOST',
  'FUNCTIONS_EMULATOR_HOST',
] as const;

async function serve() {
  if (!hasFirestoreEmulator()) throw new Error(HOW_TO_GET_FIRESTORE);
  console.log('Building, and starting the emulators. This takes about a minute.');
  // Leaving through `exit` ends the programs that have been started so far.
  let stopEmulators = () => Promise.resolve();
  for (const signal of ['SIGINT', 'SIGTERM']) {
    process.once(signal, () => void stopEmulators().finally(() => process.exit()));
  }
  const sitePort = Number(process.env.PORT || DEFAULT_PORT);
  const { env, stop } = await startEmulators({ site: 'for-a-person', sitePort });
  stopEmulators = stop;

  const sweep = () => fetch(`${env.FUNCTIONS_URL}/sweepNow`, { method: 'POST' });
  setInterval(() => void sweep().catch((error) => console.error(`No sweep: ${messageOf(error)}`)), SWEEP_EVERY_MS);

  const variables = DESKTOP_VARIABLES.map((name) => `${name}=${env[name]}`).join(' ');
  console.log(`
Site           ${env.SITE_ORIGIN}
Billing mail   ${env.MAILBOX_URL}
Sign-in links  http://${env.FIREBASE_AUTH_EMULATOR_HOST}/emulator/v1/projects/${env.GCLOUD_PROJECT}/oobCodes
Log            ${relative('.', env.EMULATORS_LOG)}
Desktop        ${variables} npm run desktop -- --backend emulator --site ${env.SITE_ORIGIN} login

Nothing is kept. Press Ctrl-C to stop.`);
}

try {
  await serve();
} catch (error) {
  console.error(`error: ${messageOf(error)}`);
  process.exitCode = 1;
}
