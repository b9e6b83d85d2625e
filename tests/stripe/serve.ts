// Keeps the released command `node tests/stripe/serve.ts` working.
import '#scripts/stand-ins/stripe/serve.ts';
