import { toCsv } from '#core/domain/csv.ts';
import type { AdminOptions, Operator } from './root.ts';
import { confirm, printable, printResult } from './terminal.ts';

async function remove({ admin, record, where }: Operator, options: AdminOptions, email: string) {
  await confirm(options, `This takes ${email} off the waitlist in ${where}.`);
  // The log leaves the address out, since its owner wants it forgotten.
  const result = await record({ action: 'removeFromWaitlist' }, () => admin.removeFromWaitlist(email));
  printResult(options, result, [`Removed ${email}.`]);
}

export async function waitlist(operator: Operator, options: AdminOptions & { remove?: string }) {
  if (options.remove !== undefined) return remove(operator, options, options.remove);
  const { items } = await operator.call('exportWaitlist', { reason: options.reason });
  const entries = items
    .map(({ joinedAt, ...member }) => ({ ...member, createdAt: joinedAt }))
    .toSorted((one, other) => one.createdAt.getTime() - other.createdAt.getTime());
  if (options.json) return printResult(options, entries, []);
  const rows = entries.map((entry) =>
    [
      entry.email,
      entry.createdAt.toISOString(),
      entry.source,
      entry.params,
      entry.referrer ?? '',
      entry.plan ?? '',
    ].map(printable),
  );
  process.stdout.write(toCsv([['email', 'joined', 'source', 'params', 'referrer', 'plan'], ...rows]));
}
