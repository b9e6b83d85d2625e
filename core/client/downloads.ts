import type { Build, DownloadPort } from '#ports/client/download.ts';

/** Kept apart from the other use cases, because the download pages are prerendered and load no backend. */
export const createDownloadUseCases = (downloads: DownloadPort) => ({
  linkToDownload: (build: Build): string => downloads.linkTo(build),
  startDownload: (build: Build): void => downloads.start(build),
});

export type DownloadUseCases = ReturnType<typeof createDownloadUseCases>;
