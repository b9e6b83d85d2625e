import { expect, test } from 'vitest';
import { combine, NOTHING, summarize, verdict, withExitStatus } from '../../scripts/test/outcome.ts';

const onePassed = verdict('adds', 'passed');

test('the summary names what failed and what was skipped, and ends with the counts', () => {
  const summary = summarize(combine([onePassed, onePassed, verdict('pays', 'failed'), verdict('mails', 'skipped')]));
  expect(summary).toMatch(/SKIPPED.*\n {2}- mails\n/);
  expect(summary).toMatch(/FAILED.*\n {2}- pays\n/);
  expect(summary.split('\n').at(-1)).toBe('2 passed, 1 failed, 1 skipped');
});

test('a clean run is one plain line', () => {
  expect(summarize(withExitStatus('vitest', onePassed, true)).trim()).toBe('1 passed, 0 failed');
});

test('a runner that fails outside any test, or runs none, counts as a failure', () => {
  expect(withExitStatus('vitest', onePassed, false).failed).toEqual(['vitest ended with an error']);
  expect(withExitStatus('vitest', NOTHING, true).failed).toEqual(['vitest ran no test']);
});
