import { deleteApp } from 'firebase/app';
import { onSnapshot } from 'firebase/firestore';
import { Firestore, Query } from 'firebase-admin/firestore';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { firestoreDocuments } from '#adapters/firebase/firestore.ts';
import { connectInNode } from '#adapters/firebase/node-connection.ts';
import { firestoreStore } from '#adapters/firebase-admin/store.ts';
import { HISTORY_TYPES, USAGE_SUMMARY_TYPES } from '#ports/records/credit-entry.ts';
import { parseSettings } from '#ports/settings.ts';
import { put } from '#tests/server/steps.ts';
import { newOperator } from '#tests/support/operator.ts';
import { createWorld } from '#tests/support/world.ts';
import committed from '../../firestore.indexes.json' with { type: 'json' };

// The emulator answers any query, with or without an index. So the SDKs' queries are caught before they are sent.
vi.mock('firebase/firestore', async (original) => ({ ...(await original()), onSnapshot: vi.fn() }));
afterEach(() => vi.restoreAllMocks());

const QUERY_METHODS = ['page', 'due', 'since', 'countThrough', 'matching', 'latestEntries', 'usersStartingWith'];
const MAX_IN_VALUES = 30;

/** Whether Firestore could answer this query, in its wire form, from these indexes. */
function isServed({ from: [{ collectionId }], where, orderBy = [] }, { indexes, fieldOverrides }) {
  const filters = (where?.compositeFilter?.filters ?? (where ? [where] : [])).map(({ fieldFilter }) => fieldFilter);
  if (filters.some(({ value }) => value.arrayValue?.values.length > MAX_IN_VALUES)) return false;
  const equal = filters.filter(({ op }) => op === 'EQUAL' || op === 'IN').map(({ field }) => field.fieldPath);
  const sorted = orderBy.filter(({ field }) => field.fieldPath !== '__name__');
  const fields = new Set([...filters, ...sorted].map(({ field }) => field.fieldPath));

  if (fields.size <= 1) {
    const exempt = fieldOverrides.filter(({ collectionGroup }) => collectionGroup === collectionId);
    return !exempt.some(({ fieldPath }) => [...fields].some((field) => `${field}.`.startsWith(`${fieldPath}.`)));
  }
  const wanted = [
    ...equal.map((fieldPath) => ({ fieldPath, order: 'ASCENDING' })),
    ...sorted.map(({ field, direction }) => ({ fieldPath: field.fieldPath, order: direction })),
  ];
  const matches = (index) =>
    index.collectionGroup === collectionId && JSON.stringify(index.fields) === JSON.stringify(wanted);
  return wanted.length === fields.size && indexes.some(matches);
}

/** Runs every use case that queries, on memory, and puts each query to the Firestore adapter as well. */
async function serverQueries() {
  const get = vi.spyOn(Query.prototype, 'get').mockResolvedValue({ docs: [] });
  const db = new Firestore({ projectId: 'demo-indexes' });
  const count = vi
    .spyOn(Object.getPrototypeOf(db.collection('any').count()), 'get')
    .mockResolvedValue({ data: () => ({ count: 0 }) });
  const firestore = firestoreStore(db);
  const called = new Set();
  const alsoOnFirestore = (store) => (method) => [
    method,
    async (...args) => {
      called.add(method);
      await firestore[method](...args);
      return store[method](...args);
    },
  ];
  const world = createWorld({
    wrap: ({ store }) => ({ store: { ...store, ...Object.fromEntries(QUERY_METHODS.map(alsoOnFirestore(store))) } }),
  });

  const { admin } = world.server;
  const user = world.newUser({ verified: true });
  await user.call('spendCredit', { requestId: 'first' });
  await user.call('exportUserData');
  const operator = await newOperator(world, 'support@example.com');
  await operator.call('findWriters', { query: 'writer', cursor: 'mara/writer@example.com' });
  await operator.call('getWriter', { uid: user.uid });
  await operator.call('listWriterEntries', { uid: user.uid, cursor: 'usage-first/0' });
  await admin.stats();
  await operator.call('exportWaitlist', { reason: 'A copy' });
  await put(world, 'mailing_list', 'ada', {
    email: 'ada@example.com',
    createdAt: new Date(1),
    source: '/',
    params: '',
  });
  await operator.call('countWaitlist');
  await world.server.sweep();
  await user.call('deleteUserAccount', { confirm: true });

  expect(new Set(Object.keys(firestore))).toEqual(new Set(['get', 'transact', ...called]));
  return [...get.mock.contexts, ...count.mock.contexts.map(({ query }) => query)].map(
    (query) => query.toProto().structuredQuery,
  );
}

/** The browser's SDK gives a query's wire form only once it is connected. */
function wireForm({ path, filters, explicitOrderBy }) {
  const named = (field) => ({ fieldPath: field.canonicalString() });
  const filter = ({ field, op, value }) => ({ field: named(field), op: { '==': 'EQUAL', in: 'IN' }[op], value });
  const order = ({ field, dir }) => ({ field: named(field), direction: dir === 'asc' ? 'ASCENDING' : 'DESCENDING' });
  return {
    from: [{ collectionId: path.lastSegment() }],
    where: { compositeFilter: { filters: filters.map((each) => ({ fieldFilter: filter(each) })) } },
    orderBy: explicitOrderBy.map(order),
  };
}

async function browserQueries() {
  const connection = connectInNode(parseSettings({}).production, {
    getItem: () => null,
    setItem() {},
    removeItem() {},
  });
  const documents = firestoreDocuments(connection);
  for (const types of [HISTORY_TYPES, USAGE_SUMMARY_TYPES]) documents.watchEntries('mara', { types, limit: 50 }, {});
  const queries = onSnapshot.mock.calls.map(([query]) => wireForm(query._query));
  await deleteApp(connection.app);
  return queries;
}

const unserved = (queries, indexes) => [
  ...new Set(queries.filter((query) => !isServed(query, indexes)).map(({ from }) => from[0].collectionId)),
];

describe('firestore.indexes.json', () => {
  test('serves every query of the server', async () => {
    const queries = await serverQueries();

    expect(unserved(queries, committed)).toEqual([]);
    expect(unserved(queries, { ...committed, indexes: [] })).toEqual(['entries']);
    const overExempt = [...committed.fieldOverrides, { collectionGroup: 'mail', fieldPath: 'dueAt' }];
    expect(unserved(queries, { ...committed, fieldOverrides: overExempt })).toEqual(['mail']);
  });

  test('serves every query of the browser', async () => {
    const queries = await browserQueries();

    expect(unserved(queries, committed)).toEqual([]);
    expect(unserved(queries, { ...committed, indexes: [] })).toEqual(['entries']);
  });
});
