import { configureGlobal } from 'fast-check';

// The same inputs on every run. `FAST_CHECK_SEED=7 npm test -- unit` tries others.
configureGlobal({ seed: Number(process.env.FAST_CHECK_SEED ?? 20_250_707) });
