import { formatDate } from '#core/domain/format.ts';
import { STILL_COUNTING } from '#core/domain/launch.ts';
import type { Member } from '#ports/console/launch.ts';
import { Figures } from '#src/ui/area/figures.tsx';
import { Loaded } from '#src/ui/area/loaded.tsx';
import { Aside, Panel } from '#src/ui/area/panel.tsx';
import { Table, type Column } from '#src/ui/area/table.tsx';
import { Notice } from '#src/ui/notice.tsx';
import { formatCount } from '#src/ui/wording.ts';
import { ActionButton } from '../parts/action-dialog.tsx';
import { downloadCsv } from '../parts/download-csv.ts';
import { PagedList } from '../parts/paged-list.tsx';
import { useConsole, useConsoleQuery } from '../parts/use-console.ts';
import classes from './launch.module.css';

const STATUSES: Record<Member['status'], string> = {
  waiting: 'Not yet',
  sent: 'Sent',
  refused: 'Refused',
  failed: 'Given up',
  unsubscribed: 'Unsubscribed',
  invalid: 'Not an address',
};

const COLUMNS: Column<Member>[] = [
  {
    heading: 'Address',
    cell: ({ email, joinedAt, plan }) => (
      <>
        <p className={classes.entry}>{email}</p>
        <Aside>
          Joined {formatDate(joinedAt)}
          {plan && ` · Plan: ${plan}`}
        </Aside>
      </>
    ),
  },
  { heading: 'Mail', cell: ({ status }) => STATUSES[status], alignEnd: true },
];

export function WaitlistPanel() {
  const { call } = useConsole();
  const counts = useConsoleQuery('countWaitlist', {});

  async function download(reason: string) {
    const { items } = await call('exportWaitlist', { reason });
    const rows = items.map(({ email, joinedAt, status, plan }) => [email, joinedAt.toISOString(), status, plan ?? '']);
    downloadCsv('waitlist.csv', [['email', 'joinedAt', 'mail', 'plan'], ...rows]);
  }

  return (
    <Panel
      title="The waitlist"
      aside={
        <ActionButton
          label="Download CSV"
          title="Export the waitlist?"
          confirmLabel="Export"
          act={({ reason }) => download(reason)}
          done={() => 'waitlist.csv is in your downloads.'}
        >
          <p>You get a file with every address on the waitlist. Unsubscribing does not reach that copy.</p>
        </ActionButton>
      }
    >
      <Loaded from={counts} waitingText="Counting…">
        {({ subscribed, waiting, invalid, counting }) => (
          <>
            {counting && <Notice>{STILL_COUNTING}</Notice>}
            <Figures
              size="large"
              figures={[
                { label: 'Subscribed', value: formatCount(subscribed), note: 'Each address once' },
                { label: 'Waiting', value: formatCount(waiting), note: 'Have not had the mail' },
                { label: 'Left out', value: formatCount(invalid), note: 'Not an address' },
              ]}
            />
          </>
        )}
      </Loaded>
      <PagedList
        name="addresses"
        fetchPage={(cursor) => call('listWaitlist', { cursor })}
        empty="Nobody is on the waitlist."
      >
        {(members) => (
          <Table
            label="The waitlist"
            columns={COLUMNS}
            rows={members.map((member) => ({ ...member, id: member.email }))}
          />
        )}
      </PagedList>
    </Panel>
  );
}
