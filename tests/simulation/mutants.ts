import { FREELOADER_MUTANTS } from './billing/freeloader-mutants.ts';
import { HAND_OFF_MUTANTS } from './hand-off/mutants.ts';

const LEDGER = 'core/domain/ledger';
const BILLING = 'core/server/billing';
const ADDRESS = 'core/server/address';
const ACCOUNTS = 'core/server/accounts';

/** `rule` has to catch it. An edit is a file, an expression that stands in it once, and the one that takes its place. */
const mutant = (rule, ...edits) => ({ model: 'billing', rule, edits });

const WHAT_IS_DUE = 'The account holds what the rules give it';
const AS_AGREED = 'The amount charged is the amount agreed to';
const AS_STATED = 'Pages and mail state what will be charged';
const FREE_BOUND = 'No Free credits come before the inbox’s month is over';
const NO_SALE = 'Nothing is sold after a lost dispute';

/** Or else the store's refusal to create an entry twice would give a mutant away. */
const OVERWRITE = [`${ACCOUNTS}/account-store.ts`, 'transaction.create', 'transaction.set'];

/** Faults put into the product on purpose. */
export const MUTANTS = {
  // Addresses
  'old-address-not-told': mutant('Each old address is told once', [
    `${ACCOUNTS}/record-address.ts`,
    'noticesOf(ports, user, account, from, address)',
    '[]',
  ]),
  'customer-keeps-old-address': mutant('The provider has the writer’s address', [
    `${ADDRESS}/change-address.ts`,
    '!address?.changes || deletion',
    'true',
  ]),

  // Credits
  'no-deduplication': mutant(
    'A request is charged once',
    [
      'core/server/credits/spend-credit.ts',
      "alreadySpent ? { type: 'wait' } : { type: 'spend', requestId, task: task ?? 'other' }",
      "{ type: 'spend', requestId, task: task ?? 'other' }",
    ],
    OVERWRITE,
  ),
  'no-month-clamp': mutant(WHAT_IS_DUE, [
    'core/domain/calendar.ts',
    'Math.min(anchor.getUTCDate(), lastDay)',
    'anchor.getUTCDate()',
  ]),
  'add-on-credits-first': mutant('A request costs one credit, and plan credits go first', [
    `${LEDGER}/spending.ts`,
    'allowance.credits > 0',
    'bonusCredits === 0',
  ]),
  'pack-granted-again': mutant(
    'Add-on credits have a payment behind them, which counts once',
    [`${LEDGER}/packs.ts`, 'lotsOf(stored)', 'lotsOf([])'],
    OVERWRITE,
  ),
  'refund-takes-from-another-pack': mutant('A refund takes from its own pack only', [
    `${LEDGER}/packs.ts`,
    'leftOf(lot, lots, bonusCredits)',
    'bonusCredits',
  ]),
  'refund-not-mailed': mutant('The writer hears of every refund, and of one that fails', [
    'core/server/billing/money-news.ts',
    'refundFacts(payment, refunds)',
    'refundFacts(payment, refunds).filter((fact) => fact.happenedThen)',
  ]),
  'free-pack-not-granted': mutant('Every paid pack gets its credits', [
    `${BILLING}/provider-state.ts`,
    '({ packs }) => packs',
    '({ packs }) => packs.filter((pack) => pack.amountCents > 0)',
  ]),
  'refill-before-payment': mutant(WHAT_IS_DUE, [
    `${LEDGER}/allowance.ts`,
    'earliest(now, addMs(earliest(paidThrough, cancelAt), -1))',
    'now',
  ]),
  'restart-brings-no-credits': mutant(WHAT_IS_DUE, [`${LEDGER}/subscription.ts`, 'anchor > allowance.anchor', 'false']),

  // Accounts
  'second-trial': mutant('An inbox has one trial', [
    `${ACCOUNTS}/open-account.ts`,
    "claim ? 'used' : 'earned'",
    "'earned'",
  ]),
  'trial-for-each-spelling': mutant('An inbox has one trial', [
    `${ACCOUNTS}/inboxes.ts`,
    'claimIdOf(ids, inboxOf(email))',
    'claimIdOf(ids, email)',
  ]),
  'new-free-month-on-signing-up': mutant(FREE_BOUND, [
    `${LEDGER}/opening.ts`,
    '{ ...fresh, ...terms.freeMonth }',
    'fresh',
  ]),
  'new-free-month-after-pro': mutant(FREE_BOUND, [
    `${LEDGER}/allowance.ts`,
    'since < nextRefill(interruptedMonth)',
    'false',
  ]),
  'free-credits-unverified': mutant('Free credits need a verified address', [
    `${ACCOUNTS}/open-account.ts`,
    'touched.take(address)',
    'touched.take(user.email)',
  ]),
  'free-month-for-each-account': mutant('An inbox has one Free month at a time', [
    `${ACCOUNTS}/inboxes.ts`,
    'await readAt(address)',
    '{ ...(await readAt(address)), taken: false }',
  ]),
  'block-stays-with-the-account': mutant(NO_SALE, [
    `${ACCOUNTS}/inboxes.ts`,
    'withDisputesOf(record, inbox)',
    'record',
  ]),
  'no-revocation-check': mutant('A revoked session cannot spend', [
    'core/server/devices/authenticate.ts',
    'token.signedInAt < writer.sessionsValidFrom',
    'false',
  ]),
  'no-refund-after-deletion': mutant('Nobody pays after deleting their account', [
    'core/server/privacy/delete-account.ts',
    'deletion.requestedAt',
    'ports.clock.billingNow()',
  ]),

  // Prices
  'sells-at-an-unseen-price': mutant(AS_AGREED, [`${BILLING}/checkouts.ts`, 'sale?.shownPrice', 'null']),
  'sells-at-the-providers-price': mutant(AS_AGREED, [
    `${BILLING}/checkouts.ts`,
    'payments.openSubscriptionCheckout',
    '(sale) => payments.openSubscriptionCheckout({ ...sale, offer: { ...sale.offer, amountCents: sale.offer.cycle === "annual" ? 10000 : 1000 } })',
  ]),
  'code-not-passed-on': mutant(AS_AGREED, [
    `core/server/promotions/promo-codes.ts`,
    'open(promotion.id, discount)',
    'open(null, discount)',
  ]),
  'code-works-again': mutant(
    'A code works once',
    ['core/server/promotions/code-uses.ts', 'await redeemedAtProvider({ store, payments, ids }, uid, address)', '[]'],
    ['core/server/promotions/code-uses.ts', 'await payments.isCheckoutComplete(earlier)', 'false'],
  ),
  'switches-at-an-unseen-price': mutant('A switch costs what its preview said', [
    `${BILLING}/switch-plan.ts`,
    'shown.amountDueCents !== quote.amountDueCents || shown.consentWording !== quote.consentWording',
    'false',
  ]),
  'mails-the-list-price': mutant(AS_STATED, [
    'core/server/accounts/subscription-words.ts',
    'nextCharge?.amountCents ?? listCents',
    'listCents',
  ]),
  'shows-the-list-price': mutant(AS_STATED, [
    `${LEDGER}/view.ts`,
    'subscription.nextCharge',
    'subscription.nextCharge && { ...subscription.nextCharge, amountCents: subscription.amountCents }',
  ]),

  // The bank and the dashboard
  'pro-outlives-a-chargeback': mutant(WHAT_IS_DUE, [`${LEDGER}/standing.ts`, 'isChargedBack(payment)', 'false']),
  'no-block': mutant(NO_SALE, [`${BILLING}/plan-sync.ts`, 'isBlocked(record)', 'false']),
  'block-dies-with-the-account': mutant(NO_SALE, [
    `${ACCOUNTS}/inboxes.ts`,
    'await read(account.inboxKey)',
    '{ ...(await read(account.inboxKey)), lostDisputeIds: [] }',
  ]),
  'deletion-escapes-a-dispute': mutant(NO_SALE, [
    `${ACCOUNTS}/inboxes.ts`,
    'touched.leavePayments(record, hasVerified(account))',
    'null',
  ]),
  'block-outlives-an-appeal': mutant('A won appeal lifts its block', [
    `${LEDGER}/disputes.ts`,
    "each.status === 'won'",
    'false',
  ]),
  'hold-is-ended': mutant(
    'A subscription is ended only for a reason that the provider confirms',
    [`${BILLING}/plan-sync.ts`, 'ending || endsNext', 'ending || endsNext || Boolean(review.onHold)'],
    [`${BILLING}/correct-provider.ts`, 'review.endIds', 'review.endIds.concat(review.onHold?.subscriptionId ?? [])'],
  ),
  'hold-not-reported': mutant('What is not followed is reported', [
    `${LEDGER}/report.ts`,
    "hold ?? (unexplained ? 'unknown' : null)",
    'null',
  ]),
  'newest-card-not-tried': mutant(
    'The newest card is tried before the end',
    [`${BILLING}/sync-billing.ts`, 'plan.review.retryIds.some((id) => !triedIds.includes(id))', 'false'],
    [`${BILLING}/sync-billing.ts`, 'tryCardFirst(ports, uid, state, triedIds)', 'null'],
  ),
  'cancelled-period-runs-on': mutant('A cancellation reaches the provider, and ends a period that is not paid for', [
    `${BILLING}/cancel-and-renew.ts`,
    'await syncIfPossible(ports, uid)',
    'null',
  ]),
  'late-charge-is-kept': mutant('Nobody pays after cancelling', [
    `${LEDGER}/provider-review.ts`,
    'lateCharge(each, payments, account)',
    'null',
  ]),
  'late-payment-not-reported': mutant('Nobody pays for a subscription that has ended', [
    `${LEDGER}/report.ts`,
    'paidTooLate(billing)',
    '[]',
  ]),

  // Two subscriptions
  'two-tabs-both-pay': mutant('Two checkouts never make two subscriptions', [
    `${BILLING}/checkouts.ts`,
    '!paidMeanwhile',
    'true',
  ]),
  'duplicate-runs-on': mutant('A subscription is ended for a duplicate', [
    `${LEDGER}/provider-review.ts`,
    'each !== kept',
    'false',
  ]),
  'ended-duplicate-not-refunded': mutant('Nobody pays twice', [
    `${LEDGER}/provider-review.ts`,
    'refundsForDoubledTime(ordinary, settledIds, afterRefunds, successor)',
    '[]',
  ]),
  'ended-duplicate-refunded-in-full': mutant('Only what was paid twice is refunded', [
    `${LEDGER}/paid-twice.ts`,
    '(payment?.amountCents ?? 0) * share',
    '(payment?.amountCents ?? 0) * Math.ceil(share)',
  ]),
  'refused-refund-not-reported': mutant('Nobody pays twice', [`${LEDGER}/report.ts`, 'owedCents > 0', 'false']),

  // Staying in step
  'no-version-check': mutant('A slow fetch never overwrites a newer one', [
    `${BILLING}/sync-billing.ts`,
    'stored.syncVersion !== read.syncVersion',
    'false',
  ]),
  'trusts-a-wrong-clock': mutant(WHAT_IS_DUE, [
    `${BILLING}/sync-billing.ts`,
    'trustedTime(ports.clock.billingNow(), state.asOf)',
    'ports.clock.billingNow()',
  ]),
  'no-list-of-changes': mutant('A lost webhook heals within a day', [
    'core/server/billing/follow-changes.ts',
    '!seen',
    'false',
  ]),
  'audit-looks-one-way': mutant('The audit names a payer that a restore has lost', [
    'core/server/audit/audit.ts',
    'auditCustomer(ports, customer)',
    'Promise.resolve(NO_PROBLEMS)',
  ]),

  // Mail
  'no-claim-on-mail': mutant('A mail is sent again only if its sender failed', [
    'core/server/mail/deliver-mail.ts',
    '!mail?.dueAt || mail.dueAt > now',
    '!mail',
  ]),
  'no-mail-for-a-failure-after-a-hold': mutant('Each fact is mailed once, by the commit that learns of it', [
    'core/server/billing/billing-mail.ts',
    '!failedRenewal',
    'true',
  ]),
  'no-receipt-for-a-renewal': mutant('Every payment gets a receipt', [
    'core/server/billing/billing-mail.ts',
    '!posts.some(({ fact }) => fact === name)',
    "!name.startsWith('receipt')",
  ]),
  'no-mail-for-3d-secure': mutant('Each fact is mailed once, by the commit that learns of it', [
    'core/server/billing/billing-mail.ts',
    'current.openRenewal?.needsConfirmation',
    'false',
  ]),

  ...FREELOADER_MUTANTS,
  ...HAND_OFF_MUTANTS,
};
