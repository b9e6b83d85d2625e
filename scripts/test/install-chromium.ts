import { existsSync, readFileSync } from 'node:fs';
import { findChromium, HEADLESS_SHELL } from '../chromium.ts';
import { succeeds } from './runners.ts';

const isRootOnDebian = () =>
  process.getuid?.() === 0 &&
  existsSync('/etc/os-release') &&
  /^ID=debian$/m.test(readFileSync('/etc/os-release', 'utf8'));

/** Debian's package where it can be had without asking for a password, else Playwright's download. */
export async function installChromiumIfMissing(): Promise<void> {
  if (findChromium()) return;
  console.log('Installing Chromium.');
  if (isRootOnDebian()) {
    await succeeds('apt-get', ['update', '-q']);
    await succeeds('apt-get', ['install', '-qy', HEADLESS_SHELL], { DEBIAN_FRONTEND: 'noninteractive' });
  } else {
    await succeeds('playwright', ['install', '--no-shell', 'chromium']);
  }
  if (!findChromium()) throw new Error('Chromium could not be installed. Install it, or set CHROMIUM to its path.');
}
