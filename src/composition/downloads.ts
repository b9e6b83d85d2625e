import { createBrowserDownloads } from '#adapters/browser/downloads.ts';
import { settings } from '../settings.ts';

/** The whole root of the download pages. It needs no container, which would outweigh the pages themselves. */
export const downloads = createBrowserDownloads(settings.downloadBase);
