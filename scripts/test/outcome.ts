export interface Outcome {
  passed: number;
  failed: string[];
  skipped: string[];
}

export const NOTHING: Outcome = { passed: 0, failed: [], skipped: [] };

export const combine = (outcomes: Outcome[]): Outcome => ({
  passed: outcomes.reduce((sum, { passed }) => sum + passed, 0),
  failed: outcomes.flatMap(({ failed }) => failed),
  skipped: outcomes.flatMap(({ skipped }) => skipped),
});

export const verdict = (name: string, result: 'passed' | 'failed' | 'skipped'): Outcome =>
  result === 'passed' ? { ...NOTHING, passed: 1 } : { ...NOTHING, [result]: [name] };

/** A runner can fail with no test to blame, as when a file does not load. Running no test is a failure too. */
export function withExitStatus(name: string, outcome: Outcome, succeeded: boolean): Outcome {
  if (outcome.failed.length > 0) return outcome;
  if (!succeeded) return { ...outcome, failed: [`${name} ended with an error`] };
  return outcome.passed + outcome.skipped.length > 0 ? outcome : verdict(`${name} ran no test`, 'failed');
}

const banner = (title: string, names: string[]) =>
  names.length === 0 ? [] : ['', `!!!!!!!! ${title} !!!!!!!!`, ...names.map((name) => `  - ${name}`)];

export const summarize = ({ passed, failed, skipped }: Outcome): string =>
  [
    ...banner('SKIPPED, SO NOT PROVEN', skipped),
    ...banner('FAILED', failed),
    '',
    `${passed} passed, ${failed.length} failed${skipped.length > 0 ? `, ${skipped.length} skipped` : ''}`,
  ].join('\n');
