import { projectNameFor } from '#core/domain/hosts.ts';
import { settings } from './settings.ts';

/** Read as the page loads. By the time a backend loads, a navigation may have dropped `?dev` from the address. */
export const landing = import.meta.env.SSR
  ? { hostname: '', search: '' }
  : { hostname: location.hostname, search: location.search };

export const projectName = projectNameFor(landing, settings);
