import { createBrowserDownloads } from '#adapters/browser/downloads.ts';
import { createDownloadUseCases } from '#core/client/downloads.ts';
import { settings } from '../settings.ts';

/** Bound by hand: the container would outweigh the download pages themselves. */
export const downloadUseCases = createDownloadUseCases(createBrowserDownloads(settings.downloadBase));
