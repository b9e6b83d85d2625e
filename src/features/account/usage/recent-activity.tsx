import { Loaded } from '../parts/loaded.tsx';
import { Empty, Panel } from '../parts/panel.tsx';
import { type Column, Table } from '../parts/table.tsx';
import { type Entry, useEntries } from '../use-entries.ts';
import { formatMoment, signed, TASKS } from '../wording.ts';

function describe({ data: { description, metadata, bonusCreditsUsed } }: Entry): string {
  const name = TASKS.find(({ task }) => task === metadata.task)?.name ?? description;
  return bonusCreditsUsed > 0 ? `${name} (add-on credit)` : name;
}

const COLUMNS: Column<Entry>[] = [
  { heading: 'When', cell: ({ data }) => formatMoment(data.timestamp) },
  { heading: 'What', cell: describe },
  { heading: 'Credits', cell: ({ data }) => signed(data.amount), alignEnd: true },
];

export const RecentActivity = () => (
  <Panel title="Recent activity">
    <Loaded from={useEntries('watchUsageSummary')} waitingText="Loading recent activity…">
      {(entries) =>
        entries.length === 0 ? (
          <Empty>You have no activity yet.</Empty>
        ) : (
          <Table label="Recent activity" columns={COLUMNS} rows={entries} />
        )
      }
    </Loaded>
  </Panel>
);
