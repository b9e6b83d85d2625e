import { Worker } from 'node:worker_threads';

export const MODELS = ['billing', 'hand-off'];
export const MIN_STEPS = 50;

function add(total, counts) {
  for (const [group, names] of Object.entries(counts)) {
    total[group] ??= {};
    for (const [name, count] of Object.entries(names)) total[group][name] = (total[group][name] ?? 0) + count;
  }
}

/** Plays histories `from` to `from + runs` of a seed, and stops at the first that fails, unless told to keep going. */
export async function explore(options, onProgress = (_played) => {}, onFailure = (_failure) => {}) {
  const { model = 'billing', seed, runs, from = 0, steps = MIN_STEPS, workers = 1, mutant, keepGoing } = options;
  const result = { played: 0, counts: {}, failure: null };
  const threads = Array.from({ length: Math.min(workers, runs) }, (_, index) => {
    const workerData = { model, seed, from: from + index, to: from + runs, stride: workers, steps, mutant, keepGoing };
    // A history makes much short-lived garbage, which a large nursery collects far less often.
    const resourceLimits = { maxYoungGenerationSizeMb: 96 };
    return new Worker(new URL('worker.ts', import.meta.url), { workerData, execArgv: [], resourceLimits });
  });
  const stopAll = () => Promise.all(threads.map((thread) => thread.terminate()));

  const finished = (thread) =>
    new Promise((resolve, reject) => {
      thread.on('message', ({ played, counts, failure }) => {
        result.played += played;
        add(result.counts, counts);
        result.failure ??= failure;
        if (failure) onFailure(failure);
        if (failure && !keepGoing) void stopAll();
        else onProgress(result.played);
      });
      thread.on('error', reject).on('exit', resolve);
    });

  await Promise.all(threads.map(finished)).finally(stopAll);
  // A history that waits for ever leaves its thread with nothing to do, and the thread ends in silence.
  if (!result.failure && result.played !== runs) throw new Error(`Only ${result.played} of ${runs} histories ended.`);
  return result;
}

export function describeFailure({ run, story, evidence }, { model = 'billing', seed, steps = MIN_STEPS, mutant }) {
  const flags = `--model ${model} --seed ${seed} --from ${run} --runs 1 --steps ${steps}`;
  return [
    `History ${run} breaks a rule. Shrunk, it is:`,
    ...story.map((line) => `  ${line}`),
    '',
    evidence,
    '',
    `Replay: npm run simulate -- ${flags}${mutant ? ` --mutant ${mutant}` : ''}`,
  ].join('\n');
}
