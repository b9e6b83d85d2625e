import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { listExports } from './exports.ts';

function missing(pin: string, today: string[]) {
  const released = readFileSync(`tests/released/format-1/${pin}.txt`, 'utf8').trim().split('\n');
  return released.filter((line) => !today.includes(line));
}

test('every released export of ports/ and core/ is still in its file', () => {
  expect(missing('exports', listExports(process.cwd()))).toEqual([]);
});
