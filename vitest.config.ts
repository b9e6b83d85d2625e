import { defineConfig } from 'vitest/config';

const EMULATED = 'tests/emulated/**/*.test.ts';
const PACKAGING = 'tests/packaging/*.test.ts';

export default defineConfig({
  test: {
    setupFiles: ['tests/support/seed-properties.ts'],
    // Generous, so that a busy machine fails nothing. Speed is the benchmarks' business.
    testTimeout: 60_000,
    hookTimeout: 120_000,
    projects: [
      { extends: true, test: { name: 'unit', include: ['tests/**/*.test.{ts,tsx}'], exclude: [EMULATED, PACKAGING] } },
      { extends: true, test: { name: 'package', include: [PACKAGING], testTimeout: 900_000, hookTimeout: 900_000 } },
      // One file at a time, since they share the emulators.
      { extends: true, test: { name: 'emulated', include: [EMULATED], fileParallelism: false } },
    ],
  },
});
