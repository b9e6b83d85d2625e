import { BUILD_PATHS, type Build, type DownloadPort } from '#ports/client/download.ts';

/** The download host answers with an attachment, so the page stays where it is. */
export function createBrowserDownloads(downloadBase: string): DownloadPort {
  const linkTo = (build: Build) => `${downloadBase}/${BUILD_PATHS[build]}`;
  return { linkTo, start: (build) => location.assign(linkTo(build)) };
}
