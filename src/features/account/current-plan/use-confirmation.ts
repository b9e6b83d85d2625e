import { useState } from 'react';
import type { UserSubscription } from '#ports/records/user-subscription.ts';

const termsOf = ({ planId, status, cancelAtPeriodEnd, billingCycle, nextBillingCycle, onHold }: UserSubscription) =>
  [planId, status, cancelAtPeriodEnd, billingCycle, nextBillingCycle, onHold?.reason].join();

/** The server's message about the user's change. It shows until the subscription changes again. */
export function useConfirmation(subscription: UserSubscription | undefined) {
  const terms = subscription && termsOf(subscription);
  const [shown, setShown] = useState<{ message: string; terms: typeof terms; applied: boolean } | null>(null);

  // The first change of terms since the click is the one that the message is about.
  if (shown && shown.terms !== terms) setShown(shown.applied ? null : { ...shown, terms, applied: true });

  return [shown?.message, (message: string) => setShown({ message, terms, applied: false })] as const;
}
