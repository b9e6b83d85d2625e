import { hash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Settings } from '#ports/settings.ts';
import config from '../../firebase.json' with { type: 'json' };
import { buildSite } from '../site/build.ts';
import { buildFunctions, lockDependencies } from './build-functions.ts';

/** A stale hash would show only in production, as a theme that flashes and a waitlist mode that does not apply. */
function checkInlineScript(siteDir: string): void {
  const script = /<script>(.*?)<\/script>/s.exec(readFileSync(join(siteDir, 'shell.html'), 'utf8'))?.[1] ?? '';
  const source = `'sha256-${hash('sha256', script, 'base64')}'`;
  if (JSON.stringify(config.hosting.headers).includes(source)) return;
  throw new Error(`The site’s inline script has changed. In firebase.json, replace the CSP’s hash with ${source}.`);
}

/** Builds what a deploy uploads, where `firebase.json` looks for it under `root`. Placeholder settings are refused. */
export async function buildRelease(settings: Settings, root = '.') {
  const siteDir = join(root, config.hosting.public);
  const functionsDir = join(root, config.functions.source);
  await buildSite({ backend: 'firebase', outDir: siteDir, settings });
  checkInlineScript(siteDir);
  await buildFunctions('production', functionsDir, settings);
  lockDependencies(functionsDir);
  return { siteDir, functionsDir };
}
