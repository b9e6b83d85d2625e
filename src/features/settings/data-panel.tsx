import { Button } from '@mantine/core';
import { useUseCases } from '#src/app/hooks.ts';
import { useAction } from '#src/app/use-action.ts';
import { brand } from '#src/settings.ts';
import { Outcome } from '../auth/parts/form.tsx';
import { Actions, Panel } from '../profile/parts/panel.tsx';

const FILE_NAME = `${brand.suiteName.toLowerCase().replaceAll(' ', '-')}-data.json`;

// Safari reads the file some time after the click.
const KEEP_FILE_MS = 60_000;

function saveFile(json: string) {
  const link = document.createElement('a');
  link.href = URL.createObjectURL(new Blob([json], { type: 'application/json' }));
  link.download = FILE_NAME;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), KEEP_FILE_MS);
}

export function DataPanel() {
  const { exportMyData } = useUseCases();
  const download = useAction(async () => saveFile(await exportMyData()));
  return (
    <Panel title="Your data">
      <p>
        One JSON file with everything we store about you, your full credit history included. Your scripts are not in it,
        because we do not store them.
      </p>
      <Outcome error={download.error} success={download.done && `Look for ${FILE_NAME} in your downloads.`} />
      <Actions>
        <Button variant="default" loading={download.busy} onClick={() => download.run()}>
          Download my data
        </Button>
      </Actions>
    </Panel>
  );
}
