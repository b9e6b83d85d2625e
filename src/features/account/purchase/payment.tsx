import { Suspense, useCallback, useEffect, useState } from 'react';
import { useCheckout, useUseCases } from '#src/hooks/use-app.ts';
import { Failure, Waiting } from '../parts/loaded.tsx';
import { useFetched } from '#src/hooks/use-live.ts';
import { CheckoutLayout } from './checkout-layout.tsx';

interface PaymentProps {
  planId: string;
  /** The server asks the provider before it opens a checkout, and can find a subscription that was paid just now. */
  onRefused: () => void;
}

/** One try at a payment form. Trying again takes a new checkout, since a form cannot be started twice. */
function Attempt({ planId, onRefused, onRetry }: PaymentProps & { onRetry: () => void }) {
  const Checkout = useCheckout();
  const { startPurchase } = useUseCases();
  const session = useFetched(useCallback(() => startPurchase(planId), [startPurchase, planId]));
  const [formLoaded, setFormLoaded] = useState(false);
  const [formError, setFormError] = useState<string | null>(null);

  const refused = session.error !== null && 'code' in session.error && session.error.code === 'permission-denied';
  useEffect(() => {
    if (refused) onRefused();
  }, [refused, onRefused]);

  const error = session.error?.message ?? formError;
  return (
    <CheckoutLayout planId={planId} title={session.value && !error ? 'Complete Your Purchase' : undefined}>
      {error ? (
        <Failure onRetry={onRetry}>Error setting up payment: {error}</Failure>
      ) : session.value ? (
        // Every provider's form is a frame, whose load event does not bubble, so listen in the capture phase.
        <div onLoadCapture={() => setFormLoaded(true)}>
          {!formLoaded && <Waiting>Preparing payment form...</Waiting>}
          <Suspense>
            {/* oxlint-disable-next-line react/static-components -- The root makes it once, and the hook only hands it over. */}
            <Checkout clientSecret={session.value} onError={setFormError} />
          </Suspense>
        </div>
      ) : (
        <Waiting>Initializing secure checkout...</Waiting>
      )}
    </CheckoutLayout>
  );
}

export function Payment(props: PaymentProps) {
  const [attempt, setAttempt] = useState(0);
  return <Attempt key={attempt} {...props} onRetry={() => setAttempt(attempt + 1)} />;
}
