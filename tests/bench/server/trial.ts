export interface Trial {
  title: string;
  target: string;
  /** `folder` is the trial's own. What it starts, it leaves with `cleanUp`. */
  run(given: { folder: string; cleanUp: AsyncDisposableStack }): Promise<{ met: boolean; result: string[] }>;
}

export const times = <T>(count: number, make: (index: number) => T): T[] =>
  Array.from({ length: count }, (_, index) => make(index));

export const median = (values: number[]) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

export const whole = (value: number) => Math.round(value).toLocaleString('en-US');

export const countOf = <T>(values: T[], wanted: T) => values.filter((value) => value === wanted).length;

/** Such as `100 spent, 100 resource-exhausted`. */
export const tally = (words: string[]) =>
  [...new Set(words)].map((word) => `${whole(countOf(words, word))} ${word}`).join(', ') || 'none';
