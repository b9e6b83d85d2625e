// What the auditor remembers. The part that mirrors the database is rolled back when a backup is restored.

const storedOfWriter = () => ({
  plan: null,
  bonus: 0,
  view: null,
  sums: [0, 0],
  entryIds: new Set(),
  requests: new Map(),
  packs: new Map(),
  /** Every change to the add-on balance but a won dispute's, with what it was to move, and those disputes. */
  addOnLog: [],
  wonIds: new Set(),
  /** The credits of each grant's entry, or `null` once it is taken back. */
  grants: new Map(),
  /** The address that the server has on record, and its name for the inbox whose Free credits it gives. */
  recorded: null,
  inboxKey: null,
  /** The ids of those packs and grants, oldest first. */
  addOnOrder: [],
  refundsTold: new Set(),
  /** The ids of the charges that have had their receipt. */
  receipted: new Set(),
  /** The start of each month whose Pro credits the account has been given. */
  proMonths: new Set(),
  hadPro: false,
  hadTrial: false,
  /** How many of the former addresses have had their mail queued. */
  told: 0,
  reminded: new Set(),
  revisions: new Map(),
  syncVersion: 0,
  linkedIds: [],
  /** The subscriptions whose refund has been decided on, with the reason. They never count again. */
  refunded: new Map(),
  lostDisputeIds: new Set(),
  liftedDisputeIds: new Set(),
  borrowedDisputeIds: new Set(),
  servedVerified: false,
  report: [],
  withdrawals: new Map(),
});

/** `inbox` is shared with every account of any spelling of the address. */
export const newWriter = (uid, { email, inbox, verified }) => ({
  ...storedOfWriter(),
  uid,
  email,
  inbox,
  verified,
  /** The earlier addresses, oldest first, and every link that was mailed to a new one. */
  former: [],
  links: [],
  confirmations: [],
  accountWrites: 0,
  timesEmptied: 0,
  /** The checkouts that the writer has been shown, and what each was said to cost. */
  sales: new Map(),
  /** When each of those in `refunded` stopped counting, and what it had paid. An outage can put its end off for long. */
  dropped: new Map(),
  customerIds: new Set(),
  everReported: new Set(),
  /** What the operator has refunded by hand, and the subscriptions given another price. */
  goodwill: new Map(),
  /** The operator's orders to refund a payment, and the subscriptions that they end. */
  orderedIds: new Set(),
  /** The most that has been ordered for each payment. */
  orderedCents: new Map(),
  /** The codes of the links that were mailed for statements made while signed out. */
  statements: [],
  repricedIds: new Set(),
  /** The subscriptions that the operator has paused, or billed in some way of their own. */
  unusualIds: new Set(),
  cancellations: [],
  renewals: 0,
  sessions: 0,
  revocationsAsked: 0,
  revokedSessions: 0,
  /** The devices that signing out everywhere has ended. One that signs in while that call runs can be among them. */
  signedOutIds: new Set(),
  deletion: null,
  lostWhenAsked: new Set(),
  erased: false,
  removed: false,
});

const STORED = Object.keys(storedOfWriter());

const copyMap = (map, copy) => new Map([...map].map(([key, value]) => [key, copy(value)]));

function copyOf(writer) {
  const { requests, plan, ...plain } = Object.fromEntries(STORED.map((key) => [key, writer[key]]));
  return { ...structuredClone(plain), plan, requests: copyMap(requests, (request) => ({ ...request })) };
}

function refill(map, entries) {
  map.clear();
  for (const [key, value] of entries) map.set(key, value);
}

/** Returns what puts the memory back as it is now, once. */
export function backUp({ writers, mails, consentIds }) {
  const saved = [...writers.values()].flatMap((writer) => [
    [writer, copyOf(writer)],
    ...[writer, ...writer.former].map(({ inbox }) => [inbox, { ...inbox }]),
  ]);
  const [savedMails, savedConsentIds] = [copyMap(mails, (mail) => ({ ...mail })), new Set(consentIds)];
  const salesOf = () => [...writers.values()].flatMap(({ sales }) => [...sales.values()]);
  const savedSales = salesOf();
  return () => {
    for (const sale of salesOf()) sale.isLost ||= !savedSales.includes(sale);
    for (const [target, fields] of saved) Object.assign(target, fields);
    for (const writer of writers.values()) writer.trustsBackup = true;
    refill(mails, savedMails);
    for (const id of consentIds.difference(savedConsentIds)) consentIds.delete(id);
  };
}
