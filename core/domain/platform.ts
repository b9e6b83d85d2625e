import type { Build } from '#ports/client/download.ts';
import { paths } from './paths.ts';

export type OperatingSystem = 'mac' | 'windows' | 'linux' | 'unknown';

interface Device {
  userAgent: string;
  maxTouchPoints: number;
}

const CANNOT_RUN_THE_APP = /Android|iPhone|iPad|iPod|CrOS|Mobile|Tablet|Windows Phone|Xbox|SMART-TV|Web0S/i;

/** The desktop system of a device. Phones, tablets and Chromebooks have none. */
export function operatingSystemOf({ userAgent, maxTouchPoints }: Device): OperatingSystem {
  if (CANNOT_RUN_THE_APP.test(userAgent)) return 'unknown';
  // An iPad calls itself a Macintosh, and only its touch screen gives it away.
  if (userAgent.includes('Macintosh')) return maxTouchPoints > 1 ? 'unknown' : 'mac';
  if (userAgent.includes('Windows')) return 'windows';
  return userAgent.includes('Linux') ? 'linux' : 'unknown';
}

export const DOWNLOAD_PATHS: Record<OperatingSystem, string> = {
  mac: paths.downloadMac,
  windows: paths.downloadWindows,
  linux: paths.downloadLinux,
  unknown: paths.download,
};

/** Each build with the `v` that names it to the success page. */
const BUILD_CODES: { build: Build; v: string }[] = [
  { build: 'mac-arm64', v: 'm' },
  { build: 'mac-x64', v: 'mi' },
  { build: 'windows', v: 'w' },
  { build: 'linux-x64', v: 'l' },
  { build: 'linux-arm64', v: 'la' },
];

export const successPathOf = (build: Build): string =>
  `${paths.downloadSuccess}?v=${BUILD_CODES.find((code) => code.build === build)?.v}`;

export const buildInQuery = (search: string): Build | null =>
  BUILD_CODES.find(({ v }) => v === new URLSearchParams(search).get('v'))?.build ?? null;
