import { cpSync, mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { ROOT, runChild } from '../support/child-run.ts';

const FAULTS = {
  'no-explicit-any': 'export const loose = (thing: any) => thing;',
  'no-unsafe-member-access': 'export const field = (text: string): unknown => JSON.parse(text).field;',
  'consistent-type-assertions': 'export const cast = (thing: unknown) => thing as string;',
  'no-non-null-assertion': 'export const first = (names: string[]) => names[0]!;',
  'no-floating-promises': 'export function forget(save: () => Promise<void>) { save(); }',
  'rules-of-hooks': 'export function Maybe({ on }: { on: boolean }) { if (on) useId(); return null; }',
  'alt-text': 'export const Picture = () => <img src="/a.png" />;',
};

let project;
let report;

beforeAll(async () => {
  project = mkdtempSync(join(tmpdir(), 'cold-open-lint-'));
  for (const file of ['package.json', 'tsconfig.json', '.oxlintrc.json']) cpSync(join(ROOT, file), join(project, file));
  symlinkSync(join(ROOT, 'node_modules'), join(project, 'node_modules'));
  mkdirSync(join(project, 'src'));
  writeFileSync(
    join(project, 'src/faults.tsx'),
    ["import { useId } from 'react';", ...Object.values(FAULTS)].join('\n'),
  );
  report = await runChild('npm', ['run', 'lint'], { cwd: project }).finished;
});

afterAll(() => rmSync(project, { recursive: true }));

test.for(Object.keys(FAULTS))('the linter fails on %s', (rule) => {
  expect(report.code).toBe(1);
  expect(report.output).toContain(`(${rule})`);
});
