import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync } from 'node:fs';

export interface Service {
  stop(): Promise<void>;
}

const START_TIMEOUT_MS = 300_000;

/** Starts a program and resolves once it has printed `ready`. All that it prints goes to `logFile`. */
export async function startService(
  [command, ...args]: [string, ...string[]],
  { ready, logFile, cwd, env }: { ready: RegExp; logFile: string; cwd?: string; env: NodeJS.ProcessEnv },
): Promise<Service> {
  const child = spawn(command, args, { cwd, env, stdio: ['ignore', 'pipe', 'pipe'] });
  const stopWithUs = () => void child.kill();
  process.once('exit', stopWithUs);

  async function stop() {
    process.off('exit', stopWithUs);
    if (child.kill()) await once(child, 'exit');
  }

  let started = false;
  let output = '';
  const starting = new Promise<void>((resolve, reject) => {
    const fail = (why: string) => reject(new Error(`${command} ${why}:\n${output.slice(-4000)}`));
    setTimeout(() => fail('did not start in time'), START_TIMEOUT_MS).unref();
    child.once('error', (error) => fail(`could not be started (${error.message})`));
    child.once('close', () => fail('ended'));
    for (const stream of [child.stdout, child.stderr]) {
      stream.setEncoding('utf8').on('data', (text: string) => {
        appendFileSync(logFile, text);
        if (started) return;
        output += text;
        started = ready.test(output);
        if (started) resolve();
      });
    }
  });

  try {
    await starting;
  } catch (error) {
    await stop();
    throw error;
  }
  return { stop };
}
