import type { Settings } from '#ports/settings.ts';

/** Validated and written in by the build. */
declare const SETTINGS: Settings;

export const settings = SETTINGS;
export const { brand } = settings;

/** Follows a list price in a sentence. */
export const plusTax = settings.tax ? ' plus tax' : '';
