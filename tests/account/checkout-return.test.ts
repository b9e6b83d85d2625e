import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { checkAfterCheckout } from '#core/client/billing/checkout-return.ts';

beforeEach(() => vi.useFakeTimers({ now: 0 }));
afterEach(() => vi.useRealTimers());

function returnFromCheckout(answer) {
  const askedAtMs = [];
  const heard = [];
  const stop = checkAfterCheckout(() => {
    askedAtMs.push(Date.now());
    return answer(askedAtMs.length);
  })({ answered: () => heard.push('answered'), overdue: () => heard.push('overdue') });
  return { askedAtMs, heard, stop };
}

test('it asks five times at growing intervals, past failures, and then says that the news is overdue', async () => {
  const { askedAtMs, heard } = returnFromCheckout(async (count) => {
    if (count !== 3) throw new Error('Offline');
  });
  await vi.runAllTimersAsync();
  expect(askedAtMs).toEqual([0, 2000, 7000, 17_000, 37_000]);
  expect(heard).toEqual(['answered', 'overdue']);
});

test.for([
  ['between checks', 1000, ['answered']],
  ['during a check', 100, []],
])('stopped %s, it asks and says no more', async ([, stopAtMs, expected]) => {
  const { askedAtMs, heard, stop } = returnFromCheckout(() => new Promise((resolve) => setTimeout(resolve, 500)));
  await vi.advanceTimersByTimeAsync(stopAtMs);
  stop();
  await vi.runAllTimersAsync();
  expect(askedAtMs).toEqual([0]);
  expect(heard).toEqual(expected);
});
