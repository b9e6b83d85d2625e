import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium, type LaunchOptions } from '@playwright/test';

/** Chromium without its window's own pages, which the full browser draws again for every test. */
export const HEADLESS_SHELL = 'chromium-headless-shell';

const NAMES = [HEADLESS_SHELL, 'chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'];

export const findOnPath = (name: string): string | undefined =>
  (process.env.PATH ?? '')
    .split(delimiter)
    .map((folder) => join(folder, name))
    .find((file) => existsSync(file));

/** The browser that `CHROMIUM` names, else one on the PATH, else Playwright's own. */
export function findChromium(): string | undefined {
  const chosen = process.env.CHROMIUM;
  if (chosen) {
    const file = existsSync(chosen) ? chosen : findOnPath(chosen);
    if (!file) throw new Error(`CHROMIUM is set to ${chosen}, and there is no such program.`);
    return file;
  }
  return [...NAMES.map(findOnPath), chromium.executablePath()].find((file) => file && existsSync(file));
}

/** A browser that can reach loopback and nothing else. */
export const chromiumLaunchOptions = (): LaunchOptions => ({
  executablePath: findChromium(),
  args: [
    '--disable-background-networking',
    '--disable-component-update',
    '--disable-sync',
    '--disable-quic',
    '--no-first-run',
    // The headless shell would round letters' widths to whole pixels, which the full browser does not.
    '--font-render-hinting=none',
    '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1',
  ],
});
