import { Button } from '@mantine/core';
import { paths } from '#core/domain/paths.ts';
import { useUseCases } from '#src/app/hooks.ts';
import { useLeave } from '#src/app/require-sign-in.tsx';
import { useAction } from '#src/app/use-action.ts';
import { brand } from '#src/settings.ts';
import { Outcome } from '../auth/parts/form.tsx';
import { Actions, Panel } from '../profile/parts/panel.tsx';

export function SessionsPanel() {
  const { signOutEverywhere } = useUseCases();
  const leave = useLeave(paths.signIn);
  const signOut = useAction(() => leave(signOutEverywhere));
  return (
    <Panel title="Devices">
      <p>
        Lost a laptop, or shared a token by mistake? This signs you out of every browser, this one too, and of{' '}
        {brand.editorName} on every computer.
      </p>
      <Outcome error={signOut.error} />
      <Actions>
        <Button variant="default" loading={signOut.busy} onClick={() => signOut.run()}>
          Sign out everywhere
        </Button>
      </Actions>
    </Panel>
  );
}
