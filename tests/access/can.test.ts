import { describe, expect, test } from 'vitest';
import { can } from '#core/domain/access.ts';
import { accessCases, withTimes } from './cases.ts';

const now = new Date('2025-07-07T12:00:00Z');

describe('the local backend’s access rules', () => {
  test.for(accessCases)('$name', ({ actor, operation, path, before, write, allowed }) => {
    const stored = before ? withTimes(before, now, new Date(+now - 1)) : null;
    const after = write ? { ...structuredClone(stored), ...withTimes(write, now, now) } : null;

    expect(can(actor, operation, path, stored, after, now)).toBe(allowed);
  });
});
