import type { Job } from '../kit/jobs.ts';
import { adoptReports } from './adopt-reports.ts';
import { endDesktopSessions, endLateDesktopSessions } from './end-desktop-sessions.ts';
import { countEveryAccount } from './count-accounts.ts';
import { indexReleases } from './index-releases.ts';
import { indexWriters } from './index-writers.ts';
import { findDiscounts } from './find-discounts.ts';
import { jobOf, type Migration } from './migration.ts';
import { recordAddresses } from './record-addresses.ts';
import { rememberCodes } from './remember-codes.ts';
import { reviveMail } from './revive-mail.ts';

/** The one-time steps that bring what a release stored up to date. Each walks on its own, so none may need another. */
const MIGRATIONS: Migration[] = [
  // From format 1
  reviveMail,
  adoptReports,
  recordAddresses,
  // From format 2
  endDesktopSessions,
  endLateDesktopSessions,
  countEveryAccount,
  indexReleases,
  findDiscounts,
  indexWriters,
];

export const migrationJobs: Job[] = MIGRATIONS.map(jobOf);

/** Those that ask the provider, which the sweep runs late. */
export const providerMigrationJobs: Job[] = [rememberCodes].map(jobOf);
