import { useEffect, useState } from 'react';
import { useSearchParams } from 'react-router-dom';
import { CHECKOUT_RETURN } from '#core/domain/paths.ts';
import { useUseCases } from '#src/hooks/use-app.ts';

const PAUSES_BETWEEN_CHECKS_MS = [2000, 5000, 10_000, 20_000];

/**
 * On the return from a checkout, has the server ask the provider, so that a late webhook keeps nobody waiting.
 * It asks a few times, until `isConfirmed`, which is told whether the provider has answered yet.
 * The news itself arrives through the plan's document, like any other.
 */
export function useCheckoutReturn(isConfirmed: (answered: boolean) => boolean) {
  const { syncBilling } = useUseCases();
  const [query, setQuery] = useSearchParams();
  const inAddress = query.get(CHECKOUT_RETURN.key) === CHECKOUT_RETURN.value;
  const [thanking, setThanking] = useState(false);
  const [checks, setChecks] = useState(0);
  const [answered, setAnswered] = useState(false);
  const confirmed = isConfirmed(answered);
  const overdue = checks > PAUSES_BETWEEN_CHECKS_MS.length;

  if (inAddress && confirmed && !thanking) setThanking(true);
  if (!confirmed && thanking) setThanking(false);

  // Without its query, the page can be reloaded or bookmarked and asks the provider nothing.
  useEffect(() => {
    if (inAddress && confirmed) setQuery({}, { replace: true });
  }, [inAddress, confirmed, setQuery]);

  useEffect(() => {
    if (!inAddress || confirmed || overdue) return undefined;
    const countCheck = () => setChecks((count) => count + 1);
    const check = () =>
      void syncBilling()
        .then(() => setAnswered(true))
        .then(countCheck, countCheck);
    const timer = setTimeout(check, PAUSES_BETWEEN_CHECKS_MS[checks - 1] ?? 0);
    return () => clearTimeout(timer);
  }, [inAddress, confirmed, overdue, checks, syncBilling]);

  const waiting = overdue ? 'overdue' : 'waiting';
  const stage = thanking ? 'confirmed' : inAddress ? waiting : null;
  return { stage, checkAgain: () => setChecks(0) } as const;
}
