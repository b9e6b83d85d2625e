import type { ServerPorts } from '#ports/server/server-ports.ts';
import { addressJob } from './address/change-address.ts';
import { identitiesJob } from './billing/find-removed-identities.ts';
import { changesJob, gapJob } from './billing/follow-changes.ts';
import { accountsJob } from './billing/pass-time.ts';
import { lostWebhooksJob } from './billing/watch-webhooks.ts';
import { deviceUsersJob } from './devices/clear-device-users.ts';
import { figuresJob } from './figures/gather-figures.ts';
import { cashJob } from './figures/read-cash.ts';
import { healthJob } from './health/record-sweep.ts';
import { runJobs, type Job } from './kit/jobs.ts';
import { mailJob } from './mail/deliver-mail.ts';
import { migrationJobs, providerMigrationJobs } from './migrations/migrations.ts';
import { expiryJob } from './privacy/expire-data.ts';
import { syncsJob } from './privacy/run-syncs.ts';
import { refundsJob } from './refunds/refund-orders.ts';
import { waitlistJob } from './waitlist/members.ts';
import { launchMailJob } from './waitlist/send-launch-mail.ts';
import { statementsJob } from './withdrawal/carry-out.ts';

const JOBS: Job[] = [
  // What needs no provider comes first, so that a provider that hangs holds none of it up.
  accountsJob,
  ...migrationJobs,
  mailJob,
  expiryJob,

  changesJob,
  gapJob,
  lostWebhooksJob,
  statementsJob,
  refundsJob,
  syncsJob,
  addressJob,
  // Again, for the mail that those have queued.
  mailJob,

  ...providerMigrationJobs,
  identitiesJob,
  figuresJob,
  cashJob,
  deviceUsersJob,
  waitlistJob,
  launchMailJob,
];

/** Everything that happens because time has passed. It visits only what is due, and then reports on its health. */
export const sweep = (ports: ServerPorts) => async () => {
  const { done, failures } = await runJobs(ports, JOBS);
  const report = await runJobs(ports, [healthJob(failures)]);
  return { done, failures: failures.length + report.failures.length };
};
