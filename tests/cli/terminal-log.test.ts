import { expect, test, vi } from 'vitest';
import { terminalLog } from '#adapters/node/log.ts';

test('an event is one line, whatever its text holds', () => {
  using write = vi.spyOn(process.stderr, 'write').mockReturnValue(true);
  terminalLog.error('Sync\nfailed', { reason: 'no\nerror forged=1', tries: 3 });
  const [[line]] = write.mock.calls;
  expect(line.replace(/^\d{4}-\S+Z /, '')).toBe('error Sync\\nfailed reason="no\\nerror forged=1" tries=3\n');
});
