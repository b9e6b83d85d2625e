// Usage: node scripts/build-site.ts [--backend local|emulator|firebase] [--out DIR]
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { messageOf } from '#ports/errors.ts';
import { buildSite } from './site/build.ts';
import { parseBackend } from './site/config.ts';
import { ROOT_DIR } from './site/locations.ts';

try {
  const { values } = parseArgs({ options: { backend: { type: 'string', default: 'local' }, out: { type: 'string' } } });
  const backend = parseBackend(values.backend);
  const outDir = values.out ?? join(ROOT_DIR, 'dist', backend);
  await buildSite({ backend, outDir });
  console.log(`Built the ${backend} site in ${outDir}`);
} catch (error) {
  console.error(`error: ${messageOf(error)}`);
  process.exitCode = 1;
}
