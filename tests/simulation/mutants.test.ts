import { readdirSync, readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { catchMutant } from './explore.ts';
import { MUTANTS } from './mutants.ts';

it.each(Object.keys(MUTANTS))('the simulation catches the mutant %s', async (mutant) => {
  const { rule = '' } = MUTANTS[mutant];
  expect(await catchMutant(mutant)).toMatchObject({ rule: expect.stringContaining(rule) });
});

it('the auditor imports nothing from the product', () => {
  const folder = new URL('auditor/', import.meta.url);
  const sources = readdirSync(folder).map((file) => readFileSync(new URL(file, folder), 'utf8'));
  const imported = sources.flatMap((source) => [...source.matchAll(/from '(.+)'/g)].map(([, path]) => path));
  expect([...new Set(imported.filter((path) => !path.startsWith('./')))]).toEqual(['../violation.ts']);
});
