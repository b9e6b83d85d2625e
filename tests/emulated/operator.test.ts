import { afterAll, describe, expect, test } from 'vitest';
import { runCli } from '../support/child-run.ts';
import { closeClients, newWriter } from './support/clients.ts';
import { adminAuth, adminFirestore, firestoreIsMissing } from './support/services.ts';

afterAll(closeClients);

async function admin(...args) {
  const { code, stdout, output } = await runCli(['admin', '--project', 'development', '--json', ...args]).finished;
  expect(stdout, output).not.toBe('');
  return { code, ...JSON.parse(stdout) };
}

describe.skipIf(firestoreIsMissing)('cold-open admin on a Firebase project', { timeout: 180_000 }, () => {
  test('grants, describes, counts, audits and deletes, and each command ends by itself', async () => {
    const { billing, email, uid } = await newWriter();
    await billing.call('spendCredit', { requestId: 'first' });
    const account = adminFirestore().doc(`user_subscriptions/${uid}`);
    // The other suites leave made-up documents behind, so only this user's findings count.
    const findings = async () => (await admin('audit')).mismatches.filter((mismatch) => mismatch.uid === uid);

    expect(await admin('grant', email, '40', '--reason', 'Sorry')).toMatchObject({ code: 0, totalAvailable: 54 });
    expect(await admin('user', email)).toMatchObject({ code: 0, plan: { credits: { bonusCredits: 40 } } });
    expect(await admin('stats')).toMatchObject({ code: 0, users: (await adminAuth().listUsers()).users.length });
    expect(await findings()).toEqual([]);
    await account.update({ 'account.bonusCredits': 41 });
    expect(await findings()).not.toEqual([]);

    expect(await admin('delete', email, '--yes')).toMatchObject({ code: 0 });
    expect((await account.get()).exists).toBe(false);
    await expect(adminAuth().getUser(uid)).rejects.toMatchObject({ code: 'auth/user-not-found' });
  });
});
