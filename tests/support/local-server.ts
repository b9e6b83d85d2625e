import { runCli } from './child-run.ts';

/** Starts `cold-open serve` in the sandbox, whatever keys the shell holds, and resolves once it listens. */
export async function startLocalServer(dataDir: string, port = 0) {
  const site = process.env.SITE_DIR ? ['--site', process.env.SITE_DIR] : [];
  const server = runCli(['serve', ...site], { ...SANDBOX_ENV, DATA_DIR: dataDir, PORT: String(port) });
  const [origin, listeningOn] = await server.waitFor(LISTENING);
  return { ...server, origin, port: Number(listeningOn) };
}

export const LISTENING = /http:\/\/localhost:(\d+)(?=\D)/;

export const SANDBOX_ENV = { STRIPE_SECRET_KEY: undefined, SMTP_URL: undefined, GATEWAY_SECRET: undefined };
