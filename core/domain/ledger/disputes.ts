import type { Bookkeeping, FormerPayment } from '#ports/records/server-documents.ts';
import type { Dispute, Payment } from '#ports/server/provider-records.ts';
import { addDays } from '../calendar.ts';

interface Disputable {
  disputes: Dispute[];
}

export const lostDisputeIdsOf = ({ disputes }: Disputable): string[] =>
  disputes.filter(({ status }) => status === 'lost').map(({ id }) => id);

/** Whether the bank has taken the money back for good. */
export const isChargedBack = (payment: Disputable): boolean => lostDisputeIdsOf(payment).length > 0;

/** Most disputes come within 120 days, but one over a service that was paid ahead can come this late. */
const DISPUTE_DAYS = 540;

export const asFormerPayment = ({ id, paidAt }: Payment): FormerPayment => ({
  id,
  disputableUntil: addDays(paidAt, DISPUTE_DAYS),
});

export const onceEach = <Each extends FormerPayment>(payments: Each[]): Each[] => [
  ...new Map(payments.map((payment) => [payment.id, payment])).values(),
];

/** Whether the bank has not taken it back, and still can. */
export const isAtRisk = ({ disputableUntil }: FormerPayment, disputes: Dispute[], now: Date): boolean =>
  !isChargedBack({ disputes }) && (now < disputableUntil || disputes.some(({ status }) => status === 'open'));

type Blocks = Pick<Bookkeeping, 'lostDisputeIds' | 'liftedDisputeIds'>;

export const blockingIdsOf = ({ lostDisputeIds, liftedDisputeIds }: Blocks): string[] =>
  lostDisputeIds.filter((id) => !liftedDisputeIds.includes(id));

/** Nothing is sold after a lost dispute, until the operator lifts it or an appeal is won. */
export const isBlocked = (blocks: Blocks): boolean => blockingIdsOf(blocks).length > 0;

/** Both lists only grow, so that the accounts of an inbox can share them in any order. */
export function followDisputes(known: Blocks, disputes: Dispute[]): Blocks {
  const appealed = blockingIdsOf(known).filter((id) =>
    disputes.some((each) => each.id === id && each.status === 'won'),
  );
  return {
    lostDisputeIds: [...new Set([...known.lostDisputeIds, ...lostDisputeIdsOf({ disputes })])],
    liftedDisputeIds: [...known.liftedDisputeIds, ...appealed],
  };
}
