import { registerHooks } from 'node:module';
import { MUTANTS } from './mutants.ts';

/**
 * Edits the source as it loads, so that each of these mutants can be switched on and off without loading it again.
 * Returns the switch, which first checks that the mutant's edits have been made.
 */
export function installMutants(names) {
  const waiting = new Set(names.flatMap((name) => MUTANTS[name].edits));
  const active = new Set();
  const edits = [...waiting];
  Object.assign(globalThis, { isMutated: (index) => active.has(edits[index]) });

  function apply(source, edit) {
    const [file, text, replacement] = edit;
    const parts = source.split(text);
    if (parts.length !== 2) throw new Error(`A mutant needs "${text}" exactly once in ${file}.`);
    waiting.delete(edit);
    return parts.join(`(isMutated(${edits.indexOf(edit)}) ? (${replacement}) : (${text}))`);
  }

  registerHooks({
    load(url, context, nextLoad) {
      const loaded = nextLoad(url, context);
      const own = edits.filter(([file]) => url.endsWith(`/${file}`));
      return own.length === 0 ? loaded : { ...loaded, source: own.reduce(apply, String(loaded.source)) };
    },
  });

  return (name) => {
    active.clear();
    for (const edit of MUTANTS[name].edits) {
      if (waiting.has(edit)) throw new Error(`The mutant ${name} edits ${edit[0]}, which was never loaded.`);
      active.add(edit);
    }
  };
}
