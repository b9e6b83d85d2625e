/** A broken rule. Shrinking keeps to histories that break the same one. */
export class Violation extends Error {
  readonly rule: string;

  constructor(rule: string, evidence?: unknown) {
    super(evidence === undefined ? rule : `${rule}\n${JSON.stringify(evidence)}`);
    this.rule = rule;
  }
}

export function demand(holds: unknown, rule: string, evidence?: unknown): void {
  if (!holds) throw new Violation(rule, evidence);
}

function isSame(a, b): boolean {
  if (a === b || !a || !b || typeof a !== 'object') return a === b;
  const keys = Object.keys(a);
  return keys.length === Object.keys(b).length && keys.every((key) => isSame(a[key], b[key]));
}

/** For plain objects and arrays. */
export function demandSame(found: unknown, expected: unknown, rule: string): void {
  if (!isSame(found, expected)) throw new Violation(rule, { found, expected });
}
