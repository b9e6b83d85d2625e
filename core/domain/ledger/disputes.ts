import type { Bookkeeping } from '#ports/records/server-documents.ts';
import type { Dispute } from '#ports/server/provider-records.ts';

interface Disputable {
  disputes: Dispute[];
}

export const lostDisputeIdsOf = ({ disputes }: Disputable): string[] =>
  disputes.filter(({ status }) => status === 'lost').map(({ id }) => id);

/** Whether the bank has taken the money back for good. */
export const isChargedBack = (payment: Disputable): boolean => lostDisputeIdsOf(payment).length > 0;

/** Nothing is sold after a lost dispute, until the operator lifts it. */
export const isBlocked = ({ lostDisputeIds, liftedDisputeIds }: Bookkeeping): boolean =>
  lostDisputeIds.some((id) => !liftedDisputeIds.includes(id));
