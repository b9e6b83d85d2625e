import { useUseCases } from '#src/hooks/use-app.ts';
import { useAction } from '#src/hooks/use-action.ts';
import { NewTabButton } from './parts/new-tab-button.tsx';

export function PortalButton({ label }: { label: string }) {
  const { openPortal, syncBilling } = useUseCases();
  // A failed sync is only logged: the provider's webhook updates the plan a little later.
  const sync = useAction(syncBilling);
  return (
    <NewTabButton
      label={label}
      fallbackLabel="Open payment management"
      fetchUrl={() => openPortal(location.origin)}
      onReturn={sync.run}
    />
  );
}
