import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));

export interface ChildRun {
  pid: number;
  /** Standard output and standard error so far. */
  output(): string;
  /** Rejects, with the output, if the process ends first. */
  waitFor(pattern: RegExp): Promise<RegExpMatchArray>;
  /** Types one line. */
  type(line: string): void;
  finished: Promise<{ code: number | null; signal: string | null; stdout: string; stderr: string; output: string }>;
  stop(signal?: NodeJS.Signals): ChildRun['finished'];
}

export function runChild(command: string, args: string[], { cwd = ROOT, env = {} } = {}): ChildRun {
  const child = spawn(command, args, { cwd, env: { ...process.env, ...env } });
  const printed = { stdout: '', stderr: '', output: '' };
  for (const stream of ['stdout', 'stderr']) {
    child[stream].setEncoding('utf8').on('data', (text) => {
      printed[stream] += text;
      printed.output += text;
      child.emit('printed');
    });
  }
  const stopWithUs = () => child.kill();
  process.once('exit', stopWithUs);
  const finished = once(child, 'close').then(([code, signal]) => {
    process.off('exit', stopWithUs);
    return { code, signal, ...printed };
  });

  return {
    pid: child.pid,
    finished,
    output: () => printed.output,
    type: (line) => void child.stdin.write(`${line}\n`),
    waitFor: (pattern) =>
      new Promise((resolve, reject) => {
        const look = () => {
          const match = pattern.exec(printed.output);
          if (!match) return;
          child.off('printed', look);
          resolve(match);
        };
        child.on('printed', look);
        look();
        finished.then(
          () => reject(new Error(`${command} ended before printing ${pattern}:\n${printed.output}`)),
          reject,
        );
      }),
    stop(signal = 'SIGTERM') {
      child.kill(signal);
      return finished;
    },
  };
}

/** Runs the `cold-open` command of this checkout. */
export const runCli = (args: string[], env = {}) =>
  runChild(process.execPath, ['functions/cli/main.ts', ...args], { env });

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}
