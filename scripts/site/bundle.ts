import type { Rolldown } from 'vite';

type Output = Rolldown.RolldownOutput['output'];
type Chunk = Rolldown.OutputChunk;

/** Looks up a page's scripts and CSS among the files that Vite wrote. */
export function readBundle(output: Output) {
  const chunks = output.filter((file) => file.type === 'chunk');
  const assets = output.filter((file) => file.type === 'asset');

  function text(fileName: string): string {
    const asset = assets.find((file) => file.fileName === fileName);
    if (!asset) throw new Error(`The build has no ${fileName}.`);
    return Buffer.from(asset.source).toString();
  }

  /** A module that was merged into a group has no chunk of its own. */
  function named(name: string): Chunk {
    const chunk =
      chunks.find((file) => file.name === name) ??
      chunks.find(({ moduleIds }) => moduleIds.some((id) => id.endsWith(`/${name}.tsx`)));
    if (!chunk) throw new Error(`The build has no chunk named ${name}. Check src/app/pages.ts.`);
    return chunk;
  }

  /** The chunks and all that they import, in the order in which they run. */
  function withImports(wanted: Chunk[]): Chunk[] {
    const seen = new Set<Chunk>();
    const visit = (chunk: Chunk): Chunk[] => {
      if (seen.has(chunk)) return [];
      seen.add(chunk);
      return [...chunks.filter(({ fileName }) => chunk.imports.includes(fileName)).flatMap(visit), chunk];
    };
    return wanted.flatMap(visit);
  }

  return { text, named, withImports, chunks, assets };
}

export type Bundle = ReturnType<typeof readBundle>;
