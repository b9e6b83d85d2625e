import type { Command } from 'commander';
import type { ProjectName } from '#core/domain/hosts.ts';
import { projectOption } from './project-option.ts';

const HELP = `
It uses STRIPE_SECRET_KEY and your Google credentials, which must impersonate the functions' service account.
It opens one checkout and expires it at once.

Exit codes: 0 all is well, 1 something needs fixing.`;

async function run({ project }: { project: ProjectName }): Promise<void> {
  const { readSettings } = await import('#adapters/node/settings-file.ts');
  const { describeCheck, examine } = await import('./setup/doctor.ts');
  const settings = readSettings();

  async function openIdentity() {
    const { tokens } = await import('#adapters/tokens.ts');
    const { productionContainer } = await import('../cloud/container.ts');
    return productionContainer(settings, settings[project].projectId).get(tokens.identity);
  }

  const checks = await examine({ settings, name: project, env: process.env }, openIdentity);
  const misses = checks.filter((check) => check.miss).length;
  console.log(checks.map(describeCheck).join('\n'));
  console.log(misses > 0 ? `\n${misses} to fix.` : '\nAll is well.');
  if (misses > 0) process.exitCode = 1;
}

export function registerDoctor(program: Command): void {
  program
    .command('doctor')
    .description('check the settings, Stripe and token minting, and say how to fix each miss')
    .addOption(projectOption().default('production'))
    .addHelpText('after', HELP)
    .action(run);
}
