import { codeUses, consents } from '#ports/collections.ts';
import { inboxKey } from '../accounts/inboxes.ts';
import type { Migration } from './migration.ts';

/**
 * Formats 1 and 2 do not say which inbox has used a code, and the provider finds a use only by the exact address. But
 * every buyer has a consent, which is named after their checkout and outlives their account, and that checkout has the address.
 */
export const rememberCodes: Migration = {
  name: 'code-uses',
  collection: consents,
  isNeeded: () => true,
  async apply({ store, payments, ids }, consentId) {
    // The consent to a switch has no checkout.
    const email = await payments.findCheckoutEmail(consentId);
    const redemptions = email ? await payments.listRedemptionsAt(email) : [];
    if (!email || redemptions.length === 0) return;
    const key = inboxKey(ids, email);
    const used = Object.fromEntries(redemptions.map(({ promotionId, sessionId }) => [promotionId, sessionId]));
    await store.transact(async (transaction) => {
      const known = await transaction.get(codeUses, key);
      transaction.set(codeUses, key, { checkouts: { ...known?.checkouts, ...used } });
    });
  },
};
