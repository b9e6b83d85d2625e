import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { createUseCases } from '../support/client.ts';
import { confirmationCode } from '#core/domain/auth-attempt.ts';
import { TIER_CREDITS } from '#core/domain/plans.ts';
import { userSubscriptions } from '#ports/collections.ts';
import { temporaryFolder } from '#tests/releases/build-output.ts';
import { ROOT } from '#tests/support/child-run.ts';

/** What the desktop's and the gateway's engineers read. */
export const PAGE = ['desktop', 'functions']
  .map((name) => readFileSync(join(ROOT, `docs/reference/${name}.md`), 'utf8'))
  .join('\n');

/** Writes out the page's examples, each of which begins with its file's name, and gives the path of one. */
export function exampleFile(name) {
  // Inside the project, so that the examples find its packages.
  mkdirSync(join(ROOT, '.cache'), { recursive: true });
  const folder = mkdtempSync(join(ROOT, '.cache/examples-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [, file, code] of PAGE.matchAll(/^```js\n\/\/ (\S+)\n(.*?)^```/gms))
    writeFileSync(join(folder, file), code);
  return join(folder, name);
}

export const example = (name) => import(exampleFile(name));

/** Does what the hand-off page does on Continue. Resolves once the desktop has acknowledged. */
export function approveAs(writer, link, code) {
  const sessionId = new URL(link).searchParams.get('sessionId');
  expect(code).toBe(confirmationCode(sessionId));
  return new Promise((resolve, reject) => {
    createUseCases({ ...writer, log: console }).completeAuthAttempt(sessionId, ({ state, message }) => {
      if (state === 'acknowledged') resolve();
      if (state === 'error') reject(new Error(message));
    });
  });
}

/** Does what the hand-off page does on Continue or Cancel, for a device. */
export const answerAs = (writer, link, approve = true) =>
  writer.billing.call('answerSignIn', { sessionId: new URL(link).searchParams.get('sessionId'), approve });

/** The examples that are the same on both backends. They read FUNCTIONS_URL and GATEWAY_SECRET. */
export function testSharedExamples({ newWriter, newClient }) {
  test('a pasted token is traded for a device, which reads its writer’s plan', async () => {
    const { call, bearer } = await example('call.mjs');
    const { auth, uid } = await newWriter();
    const { customToken } = await call('createCustomToken', { uid }, bearer(await auth.getIdToken()));
    const desktop = newClient();
    await desktop.auth.signInWithCustomToken(customToken);
    expect(await call('getUserSubscriptions', {}, bearer(await desktop.auth.getIdToken()))).toMatchObject({ uid });
    expect(await desktop.documents.get(userSubscriptions, uid)).toMatchObject({ planId: 'free' });
  });

  test('the gateway charges for an answer, not for a failure, and asks no model without a credit', async () => {
    const { answer } = (await example('gateway.mjs')).openGateway(temporaryFolder());
    const [{ billing, uid }, { auth }] = [await newWriter(), newClient()];
    await auth.signInWithCustomToken((await billing.call('createCustomToken', { uid })).customToken);
    const idToken = await auth.getIdToken();
    let answers = 0;
    const ask = (askModel = async () => `Take ${++answers}`) => answer({ idToken, task: 'dialogue', askModel });

    await expect(ask(() => Promise.reject(new Error('The model is down.')))).rejects.toThrow('The model is down.');
    expect(await ask()).toEqual({ text: 'Take 1', creditsLeft: TIER_CREDITS.free - 1 });
    for (let left = TIER_CREDITS.free - 2; left >= 0; left--) expect(await ask()).toMatchObject({ creditsLeft: left });
    await expect(ask()).rejects.toMatchObject({ status: 'RESOURCE_EXHAUSTED', reason: 'no-credits' });
    expect(answers).toBe(TIER_CREDITS.free);
  });

  test('a released id is used up', async () => {
    const { call, bearer } = await example('call.mjs');
    const { auth, uid } = await newWriter();
    const spend = async () => call('spendCredit', { requestId: 'once' }, bearer(await auth.getIdToken()));
    expect(await spend()).toMatchObject({ creditSummary: { totalAvailable: TIER_CREDITS.free - 1 } });
    await call('releaseCredit', { uid, requestId: 'once' }, { 'x-gateway-secret': process.env.GATEWAY_SECRET });
    await expect(spend()).rejects.toThrow('That request was released');
  });
}
