import { readFileSync } from 'node:fs';
import * as v from 'valibot';
import { expect, test } from 'vitest';
import { callables } from '#ports/callables.ts';
import payloads from './format-1/payloads.json' with { type: 'json' };
import { surface } from './surface.ts';

test.each(Object.keys(surface))('nothing is gone from the released %s', async (part) => {
  const released = readFileSync(`tests/released/format-1/${part}.txt`, 'utf8').trim().split('\n');
  const today = new Set(await surface[part]());
  expect(released.filter((line) => !today.has(line))).toEqual([]);
});

test.each(Object.entries(payloads))('%s takes the payloads that it was released with', (name, accepted) => {
  expect(accepted.filter((payload) => !v.is(callables[name].input, payload))).toEqual([]);
});
