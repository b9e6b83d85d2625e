import { useAction } from '#src/hooks/use-action.ts';
import { useUseCases } from '#src/hooks/use-app.ts';

/** For the return from the provider's pages. A failed sync is only logged: the webhook updates the plan a little later. */
export function useCatchUp(afterwards?: () => void): () => void {
  const { syncBilling } = useUseCases();
  return useAction(() => syncBilling().finally(afterwards)).run;
}
