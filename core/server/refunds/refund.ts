import { AppError, messageOf } from '#ports/errors.ts';
import type { Payment, RefundOutcome } from '#ports/server/provider-records.ts';
import type { ServerPorts } from '#ports/server/server-ports.ts';
import { formatMoney } from '../../domain/format.ts';
import { leftOf, lotsOf } from '../../domain/ledger/add-ons.ts';
import { isChargedBack } from '../../domain/ledger/disputes.ts';
import { lotOfPack } from '../../domain/ledger/packs.ts';
import { requireAccount } from '../accounts/account-store.ts';
import { readBookkeeping } from '../accounts/bookkeeping.ts';
import { planSync, reviewOf, withNewRefunds } from '../billing/plan-sync.ts';
import { fetchProviderState, type ProviderState } from '../billing/provider-state.ts';
import { readAddOns } from '../billing/read-add-ons.ts';
import { syncIfPossible } from '../billing/sync-billing.ts';
import { carryOut, placeOrder } from './refund-orders.ts';
import { openWriter } from '../accounts/writer.ts';

const refusal = (message: string) => new AppError('invalid-argument', message);

function requireRefundable({ payments }: ProviderState, paymentId: string): Payment {
  const payment = payments.find(({ id }) => id === paymentId);
  if (!payment) throw new AppError('not-found', 'This writer has no such payment.');
  if (isChargedBack(payment))
    throw refusal('The bank has taken this payment back in a dispute, so it cannot be refunded.');
  if (payment.disputes.some(({ status }) => status === 'open')) {
    throw refusal('This payment is disputed, so it cannot be refunded. Answer or accept the dispute in Stripe.');
  }
  return payment;
}

/** Reads without syncing. A sync that refunds one of two payments, and an operator who refunds the other, would keep neither. */
async function readUnlessRefundIsOwed(ports: ServerPorts, uid: string) {
  const [stored, known] = await Promise.all([requireAccount(ports.store, uid), readBookkeeping(ports.store, uid)]);
  const state = await fetchProviderState(ports.payments, uid, known.customerIds);
  const { duplicateIds, refunds } = reviewOf(stored, known, state, ports.clock.billingNow());
  if (duplicateIds.length > 0 || withNewRefunds(known.refunds, refunds).some(({ asked }) => !asked)) {
    throw refusal(
      'This writer paid twice for Pro, and billing is about to refund that by itself. Resync, then look at the payments again.',
    );
  }
  return { stored, known, state };
}

/** What refunding all that is left of a payment would do. It writes nothing. */
export const previewRefund = (ports: ServerPorts) => async (uid: string, paymentId: string) => {
  const { stored, known, state } = await readUnlessRefundIsOwed(ports, uid);
  const { entries } = await readAddOns(ports.store, uid);
  const { decision } = planSync(stored, known, state, entries, ports.clock.billingNow());
  const [addOnCredits, lots] = [decision.account.bonusCredits, lotsOf([...entries, ...decision.entries])];
  const { amountCents, refundedCents, currency, paidAt, ...payment } = requireRefundable(state, paymentId);
  const pack = state.packs.find(({ sessionId }) => sessionId === payment.packSessionId);
  const lot = pack && lotOfPack(lots, pack);
  const running = state.subscriptions.find(({ id, status }) => id === payment.subscriptionId && status !== 'ended');
  return {
    refundCents: amountCents - refundedCents,
    refundedCents,
    currency,
    paidAt,
    pack: lot ? { creditsRemoved: leftOf(lot, lots, addOnCredits), addOnCredits } : null,
    subscription: running ? { paidThrough: running.paidThrough, renews: running.cancelAt === null } : null,
  };
};

function cutShort(error: unknown): never {
  const state = 'The refund was cut short. The sweep will finish it, or you can try again: nothing is refunded twice.';
  throw new AppError('unavailable', `${state} The cause: ${messageOf(error)}`, { cause: error });
}

function describe(
  outcome: RefundOutcome,
  { amountCents, currency, refunds }: Payment,
  totalCents: number,
  addedCents: number,
) {
  const pending = 'Stripe has not sent it yet, and the writer is told when it has.';
  if (outcome === 'refunded') return `Refunded ${formatMoney(addedCents, currency)}.`;
  if (outcome === 'pending') return `A refund of ${formatMoney(addedCents, currency)} is pending. ${pending}`;
  if (refunds.some(({ status }) => status === 'pending')) return `This refund was already ordered. ${pending}`;
  return `${totalCents < amountCents ? 'That much of this' : 'This'} payment was already refunded.`;
}

export interface RefundWish {
  paymentId: string;
  /** What the payment's refunds should come to, so that a repeat adds nothing. By default the whole payment. */
  upToCents?: number | undefined;
  /** Its subscription then ends at once, even one that is on hold. */
  endPro?: boolean;
}

/** Refunds one of the writer's payments, or a part of it. A refund that has come back is tried anew. */
export const refundPayment =
  (ports: ServerPorts) =>
  async (uid: string, { paymentId, upToCents, endPro = false }: RefundWish) => {
    await openWriter(ports, uid);
    const { state } = await readUnlessRefundIsOwed(ports, uid);
    const payment = requireRefundable(state, paymentId);
    const { amountCents, refundedCents, currency, subscriptionId, refunds } = payment;
    if (endPro && !subscriptionId) throw refusal('This payment is not for Pro, so refunding it cannot end Pro.');
    if (upToCents !== undefined && upToCents > amountCents) {
      throw refusal(`Only ${formatMoney(amountCents - refundedCents, currency)} of this payment is left to refund.`);
    }

    const order = await placeOrder(ports, paymentId, {
      uid,
      totalCents: upToCents ?? amountCents,
      knownFailures: refunds.filter(({ status }) => status === 'failed').length,
      endSubscriptionId: endPro ? subscriptionId : null,
    });
    const outcome = await carryOut(ports, paymentId, order).catch(cutShort);
    if (outcome === 'refused') {
      throw refusal('Stripe refused this refund, and nothing was changed. The payment’s page in Stripe says why.');
    }
    const account = await syncIfPossible(ports, uid);

    const addedCents = outcome === 'refunded-before' ? 0 : Math.max(0, order.totalCents - refundedCents);
    const message = [
      describe(outcome, payment, order.totalCents, addedCents),
      order.endSubscriptionId && 'Its subscription has ended.',
      order.endSubscriptionId && account?.subscription && 'Another subscription still gives Pro.',
    ];
    const endsNow = state.subscriptions.some(({ id, status }) => id === order.endSubscriptionId && status !== 'ended');
    const alreadyDone = outcome === 'refunded-before' && !endsNow;
    return { refundedCents: addedCents, currency, alreadyDone, message: message.filter(Boolean).join(' ') };
  };
