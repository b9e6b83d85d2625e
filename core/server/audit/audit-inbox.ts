import { codeUses } from '#ports/collections.ts';
import type { ServerPorts } from '#ports/server/server-ports.ts';
import { findAccount } from '../accounts/account-store.ts';
import { readBookkeeping } from '../accounts/bookkeeping.ts';
import { newestEntries, pagesOf } from '../kit/pages.ts';
import type { Problems } from './audit-report.ts';

// An inbox gets one trial, one Free month at a time, and each code once.

export interface InboxAccounts {
  uids: string[];
  /** The user id of each deleted account that has bought Pro, by the address that it bought with. */
  deleted: Map<string, string>;
}

/** What one account has had without paying. */
async function readGifts({ store, payments }: ServerPorts, uid: string, isAlone: boolean) {
  const { customerIds, address } = await readBookkeeping(store, uid);
  const redeemed = await Promise.all(customerIds.map((id) => payments.listRedeemedPromotions(id)));
  const starts = isAlone ? [] : await newestEntries(store, uid, ['refresh']);
  return {
    uid,
    customerIds,
    hasMoved: Boolean(address?.changes),
    promotionIds: redeemed.flat(),
    hadTrial: starts.some(({ data }) => data.metadata.tier === 'trial'),
    freeCreditsOf: isAlone ? null : (await findAccount(store, uid))?.inboxKey,
  };
}

/** The inboxes that remember each checkout. The migration of earlier uses can add a second, by the provider's address. */
export async function readCodeUses({ store }: ServerPorts): Promise<Map<string, string[]>> {
  const keysOf = new Map<string, string[]>();
  for await (const page of pagesOf(store, codeUses)) {
    for (const { id: key, data } of page) {
      for (const id of Object.values(data.checkouts)) keysOf.set(id, [...(keysOf.get(id) ?? []), key]);
    }
  }
  return keysOf;
}

const repeatsIn = (ids: string[]) => ids.filter((id, index) => ids.indexOf(id) < index);

/** What has been given cannot be put right, so it is a notice. Free credits that go on being given are a mismatch. */
export async function auditInbox(
  ports: ServerPorts,
  key: string,
  { uids, deleted }: InboxAccounts,
  inboxesOfCheckout: ReadonlyMap<string, string[]>,
): Promise<Problems> {
  const accounts = [];
  for (const uid of uids) accounts.push(await readGifts(ports, uid, uids.length === 1));
  // An account that has changed its address may have had its trial and its codes from another inbox.
  const natives = accounts.filter(({ hasMoved }) => !hasMoved);
  const several = (those: { uid: string }[], what: string) =>
    those.length > 1
      ? [`${those.length} accounts of one inbox ${what}: ${those.map(({ uid }) => uid).join(', ')}.`]
      : [];

  const atAddresses = await Promise.all([...deleted.keys()].map((email) => ports.payments.listRedemptionsAt(email)));
  const counted = natives.flatMap(({ customerIds }) => customerIds);
  const ofDeleted = new Map(
    atAddresses
      .flat()
      .filter(({ customerId }) => !counted.includes(customerId ?? ''))
      // Around a change of address, the provider can list a checkout at one address that the other's inbox allowed.
      .filter(({ sessionId }) => !inboxesOfCheckout.get(sessionId)?.some((other) => other !== key))
      .map(({ sessionId, promotionId }) => [sessionId, promotionId]),
  );
  const reused = new Set([
    ...repeatsIn([...natives.flatMap(({ promotionIds }) => promotionIds), ...ofDeleted.values()]),
    ...accounts.flatMap(({ promotionIds }) => repeatsIn(promotionIds)),
  ]);
  const promotions = reused.size > 0 ? await ports.payments.listPromotions() : [];
  const codes = [...reused].map((id) => promotions.find((each) => each.id === id)?.code ?? id);
  return {
    mismatches: several(
      accounts.filter(({ freeCreditsOf }) => freeCreditsOf === key),
      'are given its Free credits',
    ),
    notices: [
      ...several(
        natives.filter(({ hadTrial }) => hadTrial),
        'have had a trial',
      ),
      ...codes.map((code) => `This inbox has used the code ${code} more than once.`),
    ],
  };
}
