import { fileURLToPath } from 'node:url';
import type { Command } from 'commander';
import { parseOrigin } from './parse-origin.ts';

const ENVIRONMENT_HELP = `
Environment:
  PORT                    the port on loopback (default: 4173; 0 picks a free one)
  DATA_DIR                where the data is kept (default: .data)
  GATEWAY_SECRET          the AI gateway's secret (default: made once, in DATA_DIR/gateway-secret)
  STRIPE_SECRET_KEY       a test key, to use Stripe in place of sandbox payments
  STRIPE_PUBLISHABLE_KEY  its publishable key
  STRIPE_WEBHOOK_SECRET   the secret that "stripe listen" prints`;

async function serve({ site, origin: publicOrigin }: { site?: string; origin?: string }): Promise<void> {
  const { startLocalServer } = await import('../local/local-server.ts');
  const siteDir = site ?? fileURLToPath(import.meta.resolve('#dist/local'));
  const { origin, backend, stop } = await startLocalServer({ siteDir, publicOrigin });

  // The handler stays registered, because under npm one Ctrl-C arrives twice.
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => void stop());

  const address = publicOrigin ?? origin;
  console.log(`Site:     ${address}`);
  console.log(`Sandbox:  ${address}/sandbox`);
  console.log(`Data:     ${backend.databaseFile}`);
  if (!backend.stripe) return;
  const webhooks = backend.stripe.webhookSecret ? '' : ', without webhooks until STRIPE_WEBHOOK_SECRET is set';
  console.log(`Payments: Stripe test mode${webhooks}`);
}

export function registerServe(program: Command): void {
  program
    .command('serve', { isDefault: true })
    .description('serve the site and the local backend on loopback')
    .option('--site <dir>', 'the built site (default: the one in this package)')
    .option('--origin <url>', 'the address of a proxy in front, such as Vite', parseOrigin)
    .addHelpText('after', ENVIRONMENT_HELP)
    .action(serve);
}
