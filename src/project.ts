import { projectNameFor } from '#core/domain/hosts.ts';
import { settings } from './settings.ts';

/** The address at which the page was loaded. A backend loads later, when `?dev` may have been navigated away. */
export const landing = import.meta.env.SSR
  ? { hostname: '', search: '' }
  : { hostname: location.hostname, search: location.search };

export const projectName = projectNameFor(landing, settings);
