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

export function demandSame(found: unknown, expected: unknown, rule: string): void {
  demand(found === expected || JSON.stringify(found) === JSON.stringify(expected), rule, { found, expected });
}
