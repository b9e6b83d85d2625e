import { join } from 'node:path';

/** A project whose id starts with `demo-` has no counterpart in the cloud. */
export const DEMO_PROJECT = 'demo-cold-open';

/** Keeps Google's tools and SDKs from calling home, probing for a cloud machine, or using a person's own sign-in. */
export const loopbackEnvironment = (scratch: string) => ({
  CI: 'true',
  NO_UPDATE_NOTIFIER: '1',
  METADATA_SERVER_DETECTION: 'none',
  npm_config_offline: 'true',
  FIREBASE_FUNCTIONS_DISCOVERY_OUTPUT_PATH: 'true',
  FUNCTIONS_DISCOVERY_TIMEOUT: '120',
  GCLOUD_PROJECT: DEMO_PROJECT,
  XDG_CONFIG_HOME: join(scratch, 'config'),
  CLOUDSDK_CONFIG: join(scratch, 'config'),
  GOOGLE_APPLICATION_CREDENTIALS: '',
  FIREBASE_TOKEN: '',
});
