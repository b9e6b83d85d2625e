import { registerHooks } from 'node:module';

const LEDGER = 'core/domain/ledger';

/**
 * Faults put into the product on purpose. Each edit is a file, the exact text to find once, and what replaces it.
 * `rule` pins what has to catch it.
 */
export const MUTANTS = {
  'no-deduplication': {
    rule: 'A request is charged once',
    edits: [
      ['core/server/credits/spend-credit.ts', "alreadySpent ? { type: 'wait' }", "false ? { type: 'wait' }"],
      // Or else the store's refusal to create an entry twice would give it away.
      ['core/server/accounts/account-store.ts', 'transaction.create(', 'transaction.set('],
    ],
  },
  'no-version-check': {
    rule: 'A slow fetch never overwrites a newer one',
    edits: [['core/server/billing/sync-billing.ts', 'record.syncVersion !== version', 'record.deletion']],
  },
  'no-month-clamp': {
    rule: 'The account holds what the rules give it',
    edits: [['core/domain/calendar.ts', 'Math.min(anchor.getUTCDate(), lastDay)', 'anchor.getUTCDate()']],
  },
  'add-on-credits-first': {
    rule: 'A request costs one credit, and plan credits go first',
    edits: [[`${LEDGER}/spending.ts`, 'fromPlan = allowance.credits > 0', 'fromPlan = bonusCredits === 0']],
  },
  'pack-granted-again': {
    edits: [
      [`${LEDGER}/packs.ts`, 'if (Object.hasOwn(decision.account.packs, pack.sessionId)) return decision;', ''],
      ['core/server/accounts/account-store.ts', 'transaction.create(', 'transaction.set('],
    ],
  },
  'refill-before-payment': {
    edits: [[`${LEDGER}/allowance.ts`, 'earliest(now, addMs(earliest(paidThrough, cancelAt), -1))', 'now']],
  },
  'second-trial': {
    edits: [['core/server/accounts/open-account.ts', "claim ? 'used' : 'earned'", "'earned'"]],
  },
  'no-refund-of-a-second-subscription': {
    edits: [[`${LEDGER}/provider-review.ts`, '...others.map(({ subscription }) => subscription.id)', '']],
  },
  'no-daily-check': {
    edits: [['core/server/accounts/bookkeeping.ts', 'customerIds.length > 0 ?', 'false ?']],
  },
  'no-revocation-check': {
    edits: [['core/server/caller.ts', 'token.signedInAt < account.sessionsValidFrom', 'false']],
  },
  'no-claim-on-mail': {
    edits: [['core/server/mail/deliver-mail.ts', '!mail?.dueAt || mail.dueAt > now', '!mail']],
  },
  'no-refund-after-deletion': {
    edits: [
      ['core/server/privacy/delete-account.ts', 'record, deletion.requestedAt)', 'record, ports.clock.billingNow())'],
    ],
  },
  'attempts-never-expire': {
    model: 'hand-off',
    edits: [['core/domain/access.ts', 'isYounger(before.createdAt, PENDING_ATTEMPT_MS, now)', 'true']],
  },
  'token-for-anyone': {
    model: 'hand-off',
    edits: [['core/server/requirements.ts', 'input.uid === user.uid', 'true']],
  },
  'attempt-approved-twice': {
    model: 'hand-off',
    edits: [['core/domain/access.ts', "    before.status === 'pending' &&\n", '']],
  },
};

/** Edits the source as it loads. Returns a check that every edit has been made. */
export function installMutant(name) {
  const waiting = new Set(MUTANTS[name].edits);
  registerHooks({
    load(url, context, nextLoad) {
      const loaded = nextLoad(url, context);
      const edit = [...waiting].find(([file]) => url.endsWith(`/${file}`));
      if (!edit) return loaded;
      const [file, text, replacement] = edit;
      const parts = String(loaded.source).split(text);
      if (parts.length !== 2) throw new Error(`The mutant ${name} needs "${text}" exactly once in ${file}.`);
      waiting.delete(edit);
      return { ...loaded, source: parts.join(replacement) };
    },
  });
  return () => {
    for (const [file] of waiting) throw new Error(`The mutant ${name} edits ${file}, which was never loaded.`);
  };
}
