/** Each build's path under the download base. */
export const BUILD_PATHS = {
  'mac-arm64': 'mac/arm64',
  'mac-x64': 'mac/x64',
  windows: 'win',
  'linux-x64': 'linux',
  'linux-arm64': 'linux/arm64',
} as const;

export type Build = keyof typeof BUILD_PATHS;

export interface DownloadPort {
  linkTo(build: Build): string;
  start(build: Build): void;
}
