import { once } from 'node:events';
import { createServer } from 'node:http';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { post } from '#adapters/http/callables.ts';
import { readEvents } from '#adapters/http/event-stream.ts';
import { authAttempts, users } from '#ports/collections.ts';
import { eventually, expectCode, PASSWORD, put, record } from '../contracts/backend.ts';
import { openServer } from './harness.ts';
import { CODE_BY_STATUS } from '#tests/support/status-codes.ts';

async function serving(handler) {
  const server = createServer(handler).listen(0, '127.0.0.1');
  onTestFinished(() => server.close().closeAllConnections());
  await once(server, 'listening');
  return `http://127.0.0.1:${server.address().port}`;
}

const answerOf = async (status, body) =>
  post(await serving((_, response) => response.writeHead(status).end(body)), null, null);

async function runningServer(options?) {
  const server = await openServer(options);
  onTestFinished(server.close);
  return server;
}

describe('a call', () => {
  test.for(CODE_BY_STATUS)('reads status %i as %s', async ([status, code]) => {
    await expectCode(answerOf(status, '<h1>An error page</h1>'), code);
  });

  test('takes the code and message of an error in the body', async () => {
    await expect(
      answerOf(200, '{"error":{"status":"RESOURCE_EXHAUSTED","message":"No credits."}}'),
    ).rejects.toMatchObject({
      code: 'resource-exhausted',
      message: 'No credits.',
    });
  });

  test('reads data or result', async () => {
    expect([await answerOf(200, '{"data":1}'), await answerOf(200, '{"result":null}')]).toEqual([1, null]);
  });

  test.for([
    ['<html>', 'Response is not valid JSON object.'],
    ['7', 'Response is not valid JSON object.'],
    ['{}', 'Response is missing data field.'],
  ])('says what is wrong with the answer %s', async ([body, message]) => {
    await expect(answerOf(200, body)).rejects.toMatchObject({ code: 'internal', message });
  });

  test('gives up after 70 seconds', async () => {
    const url = await serving(() => {});
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
    onTestFinished(() => vi.useRealTimers());
    const outcome = vi.fn();
    const call = post(url, null, null).catch(outcome);
    vi.advanceTimersByTime(69_999);
    await new Promise(setImmediate);
    expect(outcome).not.toHaveBeenCalled();
    vi.advanceTimersByTime(1);
    await call;

    expect(outcome.mock.lastCall[0].code).toBe('deadline-exceeded');
  });

  test('with no server fails in each port’s own words, and keeps the session', async () => {
    const server = await openServer();
    const { auth, billing, documents, uid, email } = await server.signUp();
    await server.close();

    await expectCode(billing.call('getUserSubscriptions', null), 'internal');
    await expectCode(documents.get(users, uid), 'unavailable');
    await expectCode(auth.signInWithPassword(email, PASSWORD), 'auth/network-request-failed');
    await expectCode(auth.getIdToken({ forceRefresh: true }), 'auth/network-request-failed');
    expect(await auth.getIdToken()).toEqual(expect.any(String));
  });
});

test('a client whose account is gone carries on as a visitor', async () => {
  const server = await runningServer();
  const { auth, documents, uid } = await server.signUp();
  await server.identity.remove(uid);

  expect(await documents.get(authAttempts, 'missing')).toBeNull();
  expect(await auth.getIdToken()).toBeNull();
});

test('events are read whole, wherever the stream is cut', async () => {
  const bytes = Buffer.from('data: {"a":"é🎬\\n\\n"}\n\n:\n\ndata: 2\n\ndata: {"cut');
  const stream = ReadableStream.from([...bytes].map((byte) => Uint8Array.of(byte)));

  expect(await Array.fromAsync(readEvents(stream))).toEqual([{ a: 'é🎬\n\n' }, null, 2]);
});

describe('listeners', () => {
  async function watchingProfile(server, options?) {
    const client = await server.signUp(options);
    const profile = record((observer) => client.documents.watch(users, client.uid, observer));
    await eventually(() => expect(profile.values).toEqual([null]));
    return { ...client, profile };
  }

  test('carry on after a restart, with what they missed', async () => {
    const first = await openServer();
    const { uid, profile } = await watchingProfile(first);
    await first.close();
    const second = await runningServer({ dataDir: first.dataDir, env: { PORT: new URL(first.origin).port } });
    await put(second.store, users, { [uid]: { name: 'Mara' } });

    await eventually(() => expect(profile.values).toMatchObject([null, { name: 'Mara' }]));
    expect(profile.errors).toEqual([]);
  });

  test('hear nothing after a revocation, and their client signs out', async () => {
    const server = await runningServer();
    const { uid, auth, profile } = await watchingProfile(server);
    await server.identity.revokeSessions(uid);
    await put(server.store, users, { [uid]: { name: 'Mara' } });

    await eventually(() => expect(profile.errors).toMatchObject([{ code: 'permission-denied' }]));
    expect(profile.values).toEqual([null]);
    expect(await auth.getIdToken()).toBeNull();
  });

  test('outlive their own client’s change of password', async () => {
    const { uid, auth, documents, profile } = await watchingProfile(await runningServer());
    await auth.changePassword('another-1');
    await documents.merge(users, uid, { name: 'Mara' });

    await eventually(() => expect(profile.values).toMatchObject([null, { name: 'Mara' }]));
  });

  test('share one connection', async () => {
    const connectionBudget = vi.fn((connect) => connect(true));
    const { documents, uid } = await (await runningServer()).signUp({ connectionBudget });
    const all = Array.from({ length: 10 }, () => record((observer) => documents.watch(users, uid, observer)));

    await eventually(() => expect(all.flatMap(({ values }) => values)).toHaveLength(10));
    expect(connectionBudget).toHaveBeenCalledOnce();
  });

  test('poll when they may not hold a connection', async () => {
    const { uid, documents, profile } = await watchingProfile(await runningServer(), {
      connectionBudget: (connect) => connect(false),
    });
    await documents.merge(users, uid, { name: 'Mara' });

    await eventually(() => expect(profile.values).toMatchObject([null, { name: 'Mara' }]));
  });
});
