import { hash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, readFile, rename, writeFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import subsetFont from 'subset-font';
import type { Plugin } from 'vite';
import { CACHE_DIR } from './locations.ts';

const range = (first: number, last: number): string =>
  String.fromCodePoint(...Array.from({ length: last - first + 1 }, (_, offset) => first + offset));

const ENGLISH = `${range(0x20, 0x7e)}\u00a0©·×–—‘’“”…`;
/** For the face that shows people's names. */
const WESTERN = ENGLISH + range(0xa1, 0xff);

const NEWSREADER = '@fontsource-variable/newsreader/files/newsreader-latin-opsz-normal.woff2';
const courier = (style: string) => `@fontsource/courier-prime/files/courier-prime-latin-${style}.woff2`;

interface Face {
  source: string;
  characters: string;
  variationAxes?: Record<string, number>;
}

/** The faces of a first load. `src/ui/theme/fonts.css` names each as `@fonts/<name>.woff2`. */
export const FACES: Record<string, Face> = {
  'newsreader-display': { source: NEWSREADER, characters: ENGLISH, variationAxes: { opsz: 48, wght: 440 } },
  'newsreader-text': { source: NEWSREADER, characters: WESTERN, variationAxes: { opsz: 14, wght: 400 } },
  'newsreader-strong': { source: NEWSREADER, characters: ENGLISH, variationAxes: { opsz: 14, wght: 600 } },
  'courier-prime-regular': { source: courier('400-normal'), characters: ENGLISH },
  'courier-prime-bold': { source: courier('700-normal'), characters: ENGLISH },
};

/** The copyright and the Open Font License's notice and address stay in each file. */
const OPTIONS = { targetFormat: 'woff2', noHinting: true, keepFeatures: ['kern'] } as const;
const LICENSE_NAME_IDS = [0, 13, 14];

async function writeSubset(file: string, { source, characters, variationAxes }: Face): Promise<void> {
  const original = await readFile(createRequire(import.meta.url).resolve(source));
  const subset = await subsetFont(original, characters, {
    ...OPTIONS,
    variationAxes,
    preserveNameIds: LICENSE_NAME_IDS,
  });
  // Two builds may run at once, and neither may read half a file.
  await writeFile(`${file}.${process.pid}`, subset);
  await rename(`${file}.${process.pid}`, file);
}

/** Subsets the fonts that have no subset yet, and returns their folder. */
export async function cutFonts(): Promise<string> {
  const dir = join(CACHE_DIR, 'fonts', hash('sha256', JSON.stringify([FACES, OPTIONS])).slice(0, 12));
  await mkdir(dir, { recursive: true });
  for (const [name, face] of Object.entries(FACES)) {
    const file = join(dir, `${name}.woff2`);
    if (!existsSync(file)) await writeSubset(file, face);
  }
  return dir;
}

export const subsetFonts = (): Plugin => ({
  name: 'subset-fonts',
  config: async () => ({ resolve: { alias: { '@fonts': await cutFonts() } } }),
});
