import { describe, expect, test } from 'vitest';
import { serverTime } from '#ports/client/document-store.ts';
import { authAttempts, creditEntries, mailingList, users, userSubscriptions } from '#ports/collections.ts';
import {
  creditEntry,
  eventually,
  expectCode,
  put,
  record,
  uniqueEmail,
  uniqueId,
  useBackend,
  type OpenBackend,
} from './backend.ts';

const PENDING = { status: 'pending', acknowledged: false };

export const documentStoreContract = (name: string, open: OpenBackend) =>
  describe(`DocumentStorePort on ${name}`, () => {
    const { backend, signUp } = useBackend(open);

    test('creates by merging, keeps the other fields and stamps the server’s time', async () => {
      const { documents, uid } = await signUp();
      expect(await documents.get(users, uid)).toBeNull();
      await documents.merge(users, uid, { uid, name: 'Mara', createdAt: serverTime });
      await documents.merge(users, uid, { name: 'Mara Voss' });

      expect(await documents.get(users, uid)).toMatchObject({ uid, name: 'Mara Voss', createdAt: expect.any(Date) });
    });

    test('writes a date of the client’s to the millisecond', async () => {
      const { documents } = await backend().newClient();
      const [id, createdAt] = [uniqueId(), new Date('2025-07-07T01:02:03.456Z')];
      await documents.merge(authAttempts, id, { ...PENDING, createdAt });

      expect(await documents.get(authAttempts, id)).toMatchObject({ createdAt });
    });

    test('adds under a new id each time, for a visitor too', async () => {
      const { documents } = await backend().newClient();
      const entry = { email: uniqueEmail(), createdAt: serverTime, source: '/', params: '', referrer: null };
      await documents.add(mailingList, entry);
      await documents.add(mailingList, entry);

      expect(await backend().store.matching(mailingList, 'email', entry.email)).toHaveLength(2);
    });

    test('refuses what the rules refuse', async () => {
      const [mara, theo] = [await signUp(), await signUp()];

      await expectCode(theo.documents.get(users, mara.uid), 'permission-denied');
      await expectCode(theo.documents.merge(users, mara.uid, { name: 'Theo' }), 'permission-denied');
      await expectCode(mara.documents.merge(userSubscriptions, mara.uid, { planId: 'pro' }), 'permission-denied');
      await expectCode(mara.documents.add(mailingList, { email: 'mara' }), 'permission-denied');
      await expectCode(mara.documents.remove(users, mara.uid), 'permission-denied');
      await mara.auth.signOut();
      await expectCode(mara.documents.get(users, mara.uid), 'permission-denied');
    });

    test('refuses an undefined field and an id that is a path', async () => {
      const { documents, uid } = await signUp();

      await expectCode(documents.merge(users, uid, { name: undefined }), 'invalid-argument');
      await expectCode(documents.get(authAttempts, `../users/${uid}`), 'invalid-argument');
      await expectCode(documents.merge(authAttempts, 'a/b/c', PENDING), 'invalid-argument');
    });

    test('shows one client what another does, from creation to removal', async () => {
      const desktop = (await backend().newClient()).documents;
      const { documents: browser, uid } = await signUp();
      const id = uniqueId();
      const attempt = record((observer) => desktop.watch(authAttempts, id, observer));
      await eventually(() => expect(attempt.values).toEqual([null]));

      await desktop.merge(authAttempts, id, { ...PENDING, createdAt: serverTime });
      await eventually(() => expect(attempt.latest()).toMatchObject({ ...PENDING, createdAt: expect.any(Date) }));
      await browser.merge(authAttempts, id, {
        status: 'completed',
        customToken: 't',
        approvedBy: uid,
        completedAt: serverTime,
      });
      await eventually(() => expect(attempt.latest()).toMatchObject({ customToken: 't' }));
      await browser.remove(authAttempts, id);
      await eventually(() => expect(attempt.latest()).toBeNull());
      expect(attempt.errors).toEqual([]);
    });

    test('reports neither a refused write nor anything after unsubscribing', async () => {
      const { documents, uid } = await signUp();
      const [stopped, live] = [0, 1].map(() => record((observer) => documents.watch(users, uid, observer)));
      await eventually(() => expect([stopped.values, live.values]).toEqual([[null], [null]]));
      stopped.stop();
      await expectCode(documents.merge(users, uid, { uid: 'another' }), 'permission-denied');
      await put(backend().store, users, { [uid]: { name: 'Mara' } });

      await eventually(() => expect(live.latest()).toMatchObject({ name: 'Mara' }));
      expect(live.values.filter((profile) => profile?.uid === 'another')).toEqual([]);
      expect(stopped.values).toEqual([null]);
    });

    test('watches the latest entries of the wanted types', async () => {
      const { documents, uid } = await signUp();
      const add = (id, type, ms) =>
        put(backend().store, creditEntries(uid), { [id]: creditEntry(uid, type, new Date(ms)) });
      const entries = record((observer) =>
        documents.watchEntries(uid, { types: ['refresh', 'purchase'], limit: 2 }, observer),
      );
      await eventually(() => expect(entries.values).toEqual([[]]));
      await add('a', 'refresh', 1000);
      await add('b', 'purchase', 2000);
      await add('c', 'usage', 4000);
      await add('d', 'refresh', 3000);

      await eventually(() => expect(entries.latest().map(({ id }) => id)).toEqual(['d', 'b']));
      expect(entries.latest()[0].data).toEqual(creditEntry(uid, 'refresh', new Date(3000)));
    });

    test('ends a refused listener with one error, and leaves the others be', async () => {
      const [mara, theo] = [await signUp(), await signUp()];
      const own = record((observer) => theo.documents.watch(users, theo.uid, observer));
      const refused = [
        record((observer) => theo.documents.watch(users, mara.uid, observer)),
        record((observer) => theo.documents.watchEntries(mara.uid, { types: ['usage'], limit: 1 }, observer)),
      ];
      for (const { errors } of refused)
        await eventually(() => expect(errors).toMatchObject([{ code: 'permission-denied' }]));
      await theo.documents.merge(users, theo.uid, { name: 'Theo' });

      await eventually(() => expect(own.latest()).toMatchObject({ name: 'Theo' }));
      expect(refused.flatMap(({ values }) => values)).toEqual([]);
    });

    test('ends a listener whose document cannot be read', async () => {
      const { documents, uid } = await signUp();
      await put(backend().store, users, { [uid]: { name: 42 } });
      const profile = record((observer) => documents.watch(users, uid, observer));

      await eventually(() => expect(profile.errors).toHaveLength(1));
      expect(profile.values).toEqual([]);
    });

    test('ends a listener on signing out', async () => {
      const { auth, documents, uid } = await signUp();
      const profile = record((observer) => documents.watch(users, uid, observer));
      await eventually(() => expect(profile.values).toEqual([null]));
      await auth.signOut();

      await eventually(() => expect(profile.errors).toMatchObject([{ code: 'permission-denied' }]));
    });
  });
