import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { parseSettings } from '#ports/settings.ts';
import { realSettings } from '#tests/firebase/real-settings.ts';
import { buildSite } from '../../scripts/site/build.ts';
import { htmlFileOf } from './public-paths.ts';

export const BUDGET_BYTES = { html: 20_000, scripts: 110_000, fonts: 60_000, signIn: 180_000, account: 350_000 };

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const gzipBytes = (chunks) => sum(chunks.map(({ code }) => gzipSync(code).length));

/** Builds the production site, with App Check on, and weighs what its pages load. Each file is gzipped alone. */
export async function weighFirebaseBuild(outDir) {
  const bundle = await buildSite({ backend: 'firebase', outDir, settings: parseSettings(realSettings) });
  const read = (file) => readFileSync(join(outDir, file));
  const chunkAt = (fileName) => bundle.chunks.find((chunk) => chunk.fileName === fileName);

  function weighPage(path) {
    const html = read(htmlFileOf(path)).toString();
    const chunks = /data-scripts="\/([^"]+)"/.exec(html)[1].split(' /').map(chunkAt);
    const fonts = [...html.matchAll(/href="([^"]+)" as="font"/g)].map(([, file]) => read(file).length);
    return {
      html: gzipSync(html).length,
      scripts: gzipBytes(chunks),
      fonts: sum(fonts),
      modules: chunks.flatMap(({ moduleIds }) => moduleIds),
    };
  }

  /** With all that the chunks may import on demand, other than routes and what `leftOut` picks. */
  function reachableFrom(names, leftOut = () => false) {
    const chunks = new Set(bundle.withImports(...names));
    for (const chunk of chunks) {
      const onDemand = chunk.isEntry ? [] : chunk.dynamicImports.map(chunkAt).filter((next) => !leftOut(next));
      for (const next of [...chunk.imports.map(chunkAt), ...onDemand]) chunks.add(next);
    }
    return [...chunks];
  }

  return {
    bundle,
    read,
    weighPage,
    // Firestore is first needed for the profile, once someone has signed in.
    signIn: gzipBytes(reachableFrom(['index', 'app-area', 'sign-in-page'], ({ name }) => name === 'firestore')),
    account: gzipBytes(reachableFrom(['index', 'app-area', 'profile-area'])),
  };
}
