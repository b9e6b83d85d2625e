#!/usr/bin/env node
// Plain JavaScript, since this starts on whichever Node the machine has.
import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { constants } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

const NODE_MAJOR = 24;

// A checkout runs its source. An installed copy has a bundle, since Node strips no types under node_modules.
const source = new URL('../functions/cli/main.ts', import.meta.url);
const main = existsSync(source) ? source : new URL('../dist/cli/main.js', import.meta.url);

function packagedNode() {
  const require = createRequire(import.meta.url);
  return join(dirname(require.resolve('node/package.json')), require('node/package.json').bin.node);
}

function explainMissingNode() {
  console.error(
    `error: cold-open needs Node ${NODE_MAJOR}, and its own copy is missing. ` +
      `Install again with install scripts allowed for the "node" package, or use Node ${NODE_MAJOR}.`,
  );
  process.exit(1);
}

function handOver() {
  const child = spawn(packagedNode(), [fileURLToPath(main), ...process.argv.slice(2)], { stdio: 'inherit' });
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => child.kill(signal));
  child.on('error', explainMissingNode);
  child.on('exit', (code, signal) => process.exit(code ?? 128 + constants.signals[signal]));
}

if (Number.parseInt(process.versions.node) >= NODE_MAJOR) {
  await import(main);
} else {
  try {
    handOver();
  } catch {
    explainMissingNode();
  }
}
