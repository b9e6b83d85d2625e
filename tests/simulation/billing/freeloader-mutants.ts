const LEDGER = 'core/domain/ledger';
const WITHDRAWAL = 'core/server/withdrawal';
const AS_NAMED = 'A renewal costs what its consent names';
const LESS_SPENT = 'A withdrawal refunds the payment less the spent share';
const WHAT_IS_DUE = 'The account holds what the rules give it';

const mutant = (rule, ...edits) => ({ model: 'billing', rule, edits });

/** Faults that it takes the freeloader or the founder to show. */
export const FREELOADER_MUTANTS = {
  // Codes and consents
  'consent-names-a-longer-discount': mutant(AS_NAMED, [
    'core/domain/promotions.ts',
    'discountedPayments(promotion, offer)',
    'null',
  ]),
  'won-dispute-blocks': mutant('An undisturbed call is refused only when the rules say so', [
    'core/server/billing/former-payments.ts',
    'isAtRisk(payment, disputes, now) ? [] : [{ ...payment, lostIds: lostDisputeIdsOf({ disputes }) }]',
    "[{ ...payment, lostIds: disputes.filter(({ status }) => status !== 'open').map(({ id }) => id) }]",
  ]),
  'consent-names-another-day': mutant('A consent names the day on which its discount ends', [
    'core/domain/promotions.ts',
    'formatDate(endsAt, timeZone)',
    'formatDate(now, timeZone)',
  ]),
  'discount-follows-a-switch': mutant('A code gives no more than its terms say', [
    'adapters/memory/payments/pricing.ts',
    'cycle !== offer.cycle',
    'false',
  ]),
  'code-for-each-account': mutant('A code works once', [
    'core/server/promotions/code-uses.ts',
    'inboxKey(ids, address)',
    'ids.digest(uid)',
  ]),

  // Changed terms
  'refill-keeps-the-old-limit': mutant(WHAT_IS_DUE, [
    `${LEDGER}/allowance.ts`,
    '{ ...allowance, month, ...fullMonth(allowance.tier) }',
    '{ ...allowance, month, credits: allowance.limit }',
  ]),
  'pack-of-todays-size': mutant('A pack holds the credits that it was sold with', [
    'adapters/memory/payments/snapshot.ts',
    'offer.credits ?? null',
    'null',
  ]),

  // Withdrawals
  'spent-share-refunded': mutant(LESS_SPENT, [`${WITHDRAWAL}/carry-out.ts`, 'paidCents - spentCents', 'paidCents']),
  'spends-counted-too-early': mutant(LESS_SPENT, [
    `${WITHDRAWAL}/carry-out.ts`,
    'withRefund({ ...line, ...before })',
    'known ?? line',
  ]),
  'deletion-hides-spends': mutant(LESS_SPENT, [
    'core/server/privacy/delete-account.ts',
    'countLastSpends(ports, uid)',
    'null',
  ]),
  'balance-not-restored': mutant(LESS_SPENT, [`${WITHDRAWAL}/carry-out.ts`, 'pro && balanceCents > 0', 'false']),
  'refunded-twice': mutant('A refund is made once', [
    'adapters/memory/payments/charges.ts',
    'Math.min(totalCents, charge.amountCents) - refundedCents(charge)',
    'Math.min(totalCents, refundableCents(charge))',
  ]),
  'pro-outlives-a-withdrawal': mutant('A withdrawal ends what it bought', [
    `${WITHDRAWAL}/carry-out.ts`,
    'ports.payments.endNow(pro.subscriptionId)',
    'null',
  ]),
  'pack-outlives-a-withdrawal': mutant('A withdrawal ends what it bought', [
    `${WITHDRAWAL}/confirm.ts`,
    'pack && first',
    'false',
  ]),
  'withdrawal-has-no-deadline': mutant('Only a purchase of the last 14 days is withdrawn from', [
    'core/domain/withdrawal.ts',
    'midnightMs - offsetAt(midnightMs - offsetAt(midnightMs)) - 1',
    'midnightMs',
  ]),
  'link-counts-from-its-click': mutant('A withdrawal counts from the time of its statement', [
    `${WITHDRAWAL}/handlers.ts`,
    'confirmChoice(ports, await requireLink(ports, code), choiceId)',
    'confirmChoice(ports, { ...(await requireLink(ports, code)), statedAt: ports.clock.billingNow() }, choiceId)',
  ]),
  'withdrawal-is-dropped': mutant('A confirmed withdrawal is carried out', [
    `${WITHDRAWAL}/confirm.ts`,
    'addMs(now, SWEEP_AFTER_MS)',
    'null',
  ]),
};
