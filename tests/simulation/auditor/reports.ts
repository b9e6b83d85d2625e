import { demand } from '../violation.ts';

/** The ids of what the product cannot follow, or the operator has to act on. */
export const needingALook = (customers, { liftedDisputeIds }) =>
  customers.flatMap(({ id, balanceCents, subscriptions, charges }) => [
    ...(balanceCents === 0 ? [] : [id]),
    ...subscriptions.filter(({ running, held, odd }) => running && (held || odd)).map((each) => each.id),
    ...charges
      .filter((each) => !each.sessionId && !each.invoiceId && each.kept && !each.chargedBack)
      .map((each) => each.id),
    ...charges
      .flatMap(({ disputes }) => disputes)
      .filter((dispute) => dispute.status !== 'won' && !liftedDisputeIds.has(dispute.id))
      .map((dispute) => dispute.id),
  ]);

export function demandReported({ report }, ids) {
  for (const id of ids) demand(report.includes(id), 'What is not followed is reported', { id, report });
}

/** A deleted account has no report, so there it is enough that the operator was told at the time. */
export const operatorKnows = (writer, id) =>
  writer.deletion ? writer.everReported.has(id) : writer.report.includes(id);
