import { parseSettings } from '#ports/settings.ts';

/** The build writes the settings in here, since a deploy uploads nothing but the bundle's folder. */
declare const BUILT_SETTINGS: unknown;

export const settings = parseSettings(BUILT_SETTINGS);

/** Cloud Functions sets it, and so does the Firebase CLI when it lists what to deploy. */
export const projectId = process.env.GCLOUD_PROJECT ?? settings.production.projectId;
