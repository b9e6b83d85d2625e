import { byId, emit, newId, notFound, refusal, type Change } from './change.ts';
import type { Charge, Customer } from './records.ts';

type Purchase = Pick<Charge, 'checkoutId' | 'invoiceId' | 'offer' | 'amountCents'>;

export function takePayment(change: Change, purchase: Purchase): void {
  const charge = { id: newId(change, 'ch'), ...purchase, createdAt: change.now, refunds: [], disputes: [] };
  change.customer.charges.push(charge);
}

/** By the charge's own id, or by that of the checkout it paid for. */
export function findCharge(customer: Customer, id: string): Charge {
  const charge = customer.charges.find((each) => each.id === id || each.checkoutId === id);
  if (!charge) throw notFound();
  return charge;
}

export const refundedCents = (charge: Charge): number =>
  charge.refunds.reduce((sum, refund) => sum + refund.amountCents, 0);

/** Money that the bank has taken back, or may yet, cannot be given back as well. */
export const refundableCents = (charge: Charge): number =>
  charge.disputes.some((dispute) => dispute.status !== 'won') ? 0 : charge.amountCents - refundedCents(charge);

function requireShare(charge: Charge, amountCents: number): void {
  const leftCents = refundableCents(charge);
  if (leftCents === 0) throw refusal('This payment has already been refunded or disputed.');
  if (!Number.isInteger(amountCents) || amountCents < 1 || amountCents > leftCents) {
    throw refusal(`The amount must be a whole number of cents from 1 to ${leftCents}.`);
  }
}

export function refund(change: Change, charge: Charge, amountCents = refundableCents(charge)): string {
  requireShare(charge, amountCents);
  const id = newId(change, 're');
  charge.refunds.push({ id, amountCents, createdAt: change.now });
  emit(change, 'charge.refunded', charge);
  return id;
}

export function refundSince(change: Change, since: number): void {
  for (const charge of change.customer.charges) {
    if (charge.createdAt > since && refundableCents(charge) > 0) refund(change, charge);
  }
}

export function openDispute(change: Change, charge: Charge, amountCents = refundableCents(charge)): string {
  requireShare(charge, amountCents);
  const id = newId(change, 'du');
  charge.disputes.push({ id, amountCents, status: 'open' });
  emit(change, 'charge.dispute.created', { id });
  return id;
}

export function closeDispute(change: Change, disputeId: string, outcome: 'won' | 'lost'): void {
  const disputes = change.customer.charges.flatMap((charge) => charge.disputes);
  const dispute = byId(disputes, disputeId);
  if (dispute.status !== 'open') throw refusal('This dispute is already closed.');
  dispute.status = outcome;
  emit(change, 'charge.dispute.closed', dispute);
}
