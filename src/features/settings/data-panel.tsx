import { Button } from '@mantine/core';
import { useUseCases } from '#src/app/hooks.ts';
import { useAction } from '#src/app/use-action.ts';
import { brand } from '#src/settings.ts';
import { Outcome } from '../auth/parts/form.tsx';
import { Actions, Panel } from '../profile/parts/panel.tsx';
import { saveFile } from './save-file.ts';

const FILE_NAME = `${brand.suiteName.toLowerCase().replaceAll(' ', '-')}-data.json`;

export function DataPanel() {
  const { exportMyData } = useUseCases();
  const download = useAction(async () => saveFile(FILE_NAME, await exportMyData(), 'application/json'));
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
