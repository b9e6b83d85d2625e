import type { Build } from '#ports/client/download.ts';

interface BuildFacts {
  name: string;
  requirements: string[];
}

export const ROOM = ['8 GB RAM recommended', '500 MB of disk space'];
export const LINUX_LIBRARIES = ['glibc 2.28 or newer', 'glibcxx 3.4.25 or newer'];

export const BUILDS: Record<Build, BuildFacts> = {
  'mac-arm64': { name: 'Apple Silicon', requirements: ['macOS 11 or newer', 'M1 to M4 chip', ...ROOM] },
  'mac-x64': { name: 'Intel Mac', requirements: ['macOS 10.15 or newer', 'Core i5 or better', ...ROOM] },
  windows: { name: 'Windows', requirements: ['Windows 10 (64-bit) or later', ...ROOM] },
  'linux-x64': { name: 'Linux x86_64', requirements: ['x86_64 processor', ...LINUX_LIBRARIES] },
  'linux-arm64': { name: 'Linux arm64', requirements: ['arm64 processor', ...LINUX_LIBRARIES] },
};

export const INTERNET_NOTE = 'An internet connection is needed for all AI features.';

export const MAC_TYPE_HELP =
  'Open the Apple menu and choose About This Mac. A line named Chip, such as Apple M2, means Apple Silicon. A line named Processor means Intel.';
