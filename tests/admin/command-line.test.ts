import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, it } from 'vitest';
import { memoryTokens } from '#adapters/memory/module.ts';
import { sandboxPaymentsToken } from '#adapters/memory/payments/module.ts';
import { tokens } from '#adapters/tokens.ts';
import { MINUTE_MS } from '#core/domain/calendar.ts';
import { readBookkeeping } from '#core/server/accounts/bookkeeping.ts';
import { recipientId } from '#core/server/waitlist/recipients.ts';
import { toCsv } from '#core/domain/csv.ts';
import { openLocalBackend } from '#functions/local/container.ts';
import { bookkeeping, creditEntries, launchRecipients } from '#ports/collections.ts';
import { put } from '#tests/server/steps.ts';
import { freePort, runCli } from '#tests/support/child-run.ts';

const dataDir = mkdtempSync(join(tmpdir(), 'cold-open-admin-'));
const { container, clock, close } = openLocalBackend({ dataDir, env: {} });
const store = container.get(tokens.store);

afterAll(() => {
  close();
  rmSync(dataDir, { recursive: true });
});

const start = (...args) => runCli(['admin', ...args], { DATA_DIR: dataDir });
const admin = (...args) => start(...args).finished;

const addUser = (email, displayName = null) =>
  container
    .get(memoryTokens.directory)
    .create({ email, displayName, emailVerified: false, providerIds: ['password'], passwordHash: null });

describe('cold-open admin', { timeout: 60_000 }, () => {
  it('grants credits, and shows and exports them', async () => {
    addUser('mara@example.com', 'Mara\u001B[2J');
    const granted = await admin(
      'grant',
      ' Mara@Example.com',
      '25',
      '--reason',
      'Sorry for the outage',
      '--by',
      'ines.login',
    );
    expect(granted).toMatchObject({ code: 0, stdout: expect.stringContaining('Add-on credits: 25') });

    const { stdout } = await admin('user', 'mara@example.com');
    expect(stdout).toMatch(/Plan: +Free[^]*Add-on: +25[^]*\+25 {2}Sorry for the outage \(granted by support\)/);
    expect(stdout).not.toContain('\u001B');
    const { creditHistory } = JSON.parse((await admin('export', 'mara@example.com')).stdout);
    expect(creditHistory).toContainEqual(
      expect.objectContaining({ amount: 25, metadata: { grantedBy: 'support', position: 1 } }),
    );
    expect(JSON.stringify(creditHistory)).not.toContain('ines.login');
    expect(JSON.parse((await admin('resync', 'mara@example.com', '--json')).stdout)).toMatchObject({ planId: 'free' });
  });

  it('takes a grant back, suspends and restores, each with a reason for the log', async () => {
    const email = 'noor@example.com';
    const { uid } = addUser(email);
    await admin('grant', email, '25', '--reason', 'A slip');
    const [grantId] = /grant-\S+/.exec((await admin('user', email)).stdout);

    expect((await admin('take-back', email, grantId)).stderr).toContain('--reason');
    expect((await admin('take-back', email, grantId, '--reason', 'A slip')).stdout).toContain('Took back 25 of the 25');
    await admin('suspend', email, '--reason', 'Abuse', '--yes');
    expect(await container.get(tokens.identity).findByUid(uid)).toMatchObject({ disabled: true });
    expect((await admin('restore', email, '--reason', 'Settled')).stdout).toBe('The account is restored.\n');
  });

  it('refunds a listed payment and ends Pro, once that is confirmed', async () => {
    const email = 'refunded@example.com';
    const { uid } = addUser(email);
    const sandbox = container.get(sandboxPaymentsToken);
    const customerId = await sandbox.port.createCustomer({ uid, email, replaces: null });
    sandbox.updateCard(customerId);
    sandbox.createSubscription(customerId);
    clock.advanceBilling(2 * MINUTE_MS);
    await admin('resync', email);
    const [paymentId] = (await admin('payments', email)).stdout.split(' ');
    const refund = ['refund', email, paymentId, '--end-pro', '--reason', 'Asked for it'];

    const declined = start(...refund);
    declined.type('no');
    expect(await declined.finished).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/refunds \$10.00.*Pro ends now/),
    });
    expect((await admin(...refund, '--yes')).stdout).toBe('Refunded $10.00. Its subscription has ended.\n');
  });

  it('refuses an unknown user or a bad amount, and changes nothing', async () => {
    const { uid } = addUser('ines@example.com');
    for (const amount of ['0', '-5', '1.5', '1e3', '10001']) {
      const refused = await admin('grant', 'ines@example.com', amount, '--reason', 'Test');
      expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining('whole number from 1 to 10000') });
    }
    expect(await admin('grant', 'nobody@example.com', '5', '--reason', 'Test')).toMatchObject({
      code: 1,
      stderr: 'error: No user has the address nobody@example.com.\n',
    });
    expect(await store.page(creditEntries(uid), { limit: 1 })).toEqual([]);
  });

  it('deletes only after a yes', async () => {
    const { uid } = addUser('theo@example.com');
    const answer = async (typed) => {
      const run = start('delete', 'theo@example.com');
      await run.waitFor(/cannot be undone/);
      run.type(typed);
      return { code: (await run.finished).code, user: await container.get(tokens.identity).findByUid(uid) };
    };
    expect(await answer('y')).toMatchObject({ code: 1, user: { uid } });
    expect(await answer('yes')).toEqual({ code: 0, user: null });
  });

  it('lists the waitlist as the console does, without leavers and invalid entries, and takes one off', async () => {
    const visit = { source: '/coming-soon', params: '', referrer: null };
    await put({ store }, 'mailing_list', 'a', { ...visit, email: 'ada@example.com', createdAt: new Date(2000) });
    await put({ store }, 'mailing_list', 'b', { ...visit, email: 'Ada@example.com', createdAt: new Date(1000) });
    await put({ store }, 'mailing_list', 'c', { ...visit, email: '=1+1@example.com', createdAt: new Date(3000) });
    await put({ store }, 'mailing_list', 'd', { ...visit, email: 'no address', createdAt: new Date(4000) });
    await put({ store }, 'mailing_list', 'e', { ...visit, email: 'left@example.com', createdAt: new Date(5000) });
    await put({ store }, launchRecipients.path, recipientId(container.get(tokens.ids), 'left@example.com'), {
      status: 'unsubscribed',
      entryId: null,
      dueAt: null,
      attempts: 0,
      token: 't',
    });
    expect((await admin('waitlist')).stdout.split('\r\n')).toEqual([
      '"email","joined","source","params","referrer","plan"',
      '"ada@example.com","1970-01-01T00:00:01.000Z","/coming-soon","","",""',
      `"'=1+1@example.com","1970-01-01T00:00:03.000Z","/coming-soon","","",""`,
      '',
    ]);
    const remove = () => admin('waitlist', '--remove', 'ada@example.com', '--yes', '--json');
    expect(JSON.parse((await remove()).stdout)).toEqual({ removed: 2 });
    expect(await remove()).toMatchObject({
      code: 1,
      stderr: 'error: That address is not on the waitlist.\n',
    });
  });

  it('lists a lost dispute apart with exit code 0, shows the block, and lifts it', async () => {
    const { uid, email } = addUser('disputer@example.com');
    const { port, ...sandbox } = container.get(sandboxPaymentsToken);
    const customerId = await port.createCustomer({ uid, email, replaces: null });
    sandbox.updateCard(customerId);
    sandbox.createSubscription(customerId);
    sandbox.closeDispute(sandbox.openDispute(sandbox.listCharges(customerId)[0].id), 'lost');
    // The provider finds a customer by its user only after a minute.
    clock.advanceBilling(2 * MINUTE_MS);
    await admin('resync', email);

    const listed = /only need a look:\ndisputer@example.com {2}.*dispute that is lost[^]*Mismatches: +0/;
    expect(await admin('audit')).toMatchObject({ code: 0, stdout: expect.stringMatching(listed) });
    expect((await admin('user', email)).stdout).toMatch(/blocked after a lost dispute[^]*Needs a look: .*dispute/);
    expect((await admin('unblock', email)).stdout).toBe('This writer can buy again.\n');
  });

  it('prints the history of the figures, with an empty cell for what is unknown', async () => {
    const lines = (await admin('stats', '--history', '30')).stdout.trimEnd().split('\r\n');
    expect(lines).toHaveLength(31);
    expect(lines[0]).toMatch(/^"day","rebuilt","recurringCents",/);
    expect(lines[1]).toMatch(/^"\d{4}-\d\d-\d\d","false",,/);
    expect(await admin('stats', '--history', '7')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('Choose 30, 90 or 365 days.'),
    });
  });

  it('exits non-zero when the audit finds a mismatch', async () => {
    expect(await admin('audit')).toMatchObject({ code: 0 });
    expect((await admin('stats')).stdout).toMatch(/MRR: +\$0\.00/);
    await put({ store }, 'user_subscriptions', 'damaged', {});
    await put({ store }, 'user_subscriptions', addUser('damaged@example.com').uid, {});
    const { code, stdout } = await admin('audit');
    expect(code).toBe(1);
    for (const line of [/^damaged {2}Could not/m, /^damaged@example.com {2}Could not/m, /Mismatches: +2/]) {
      expect(stdout).toMatch(line);
    }
  });

  it('says that a deletion which was cut short goes on', async () => {
    const { uid } = addUser('cut@example.com');
    await put({ store }, bookkeeping.path, uid, {
      ...(await readBookkeeping(store, uid)),
      customerIds: ['cus_unknown'],
    });
    expect(await admin('delete', 'cut@example.com', '--yes')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('The sweep will finish it'),
    });
  });

  it.each([
    ['that is not set', {}, 'production.projectId is not set'],
    ['with the other mode’s key', { projectId: 'slate', stripePublishableKey: 'pk_live_1' }, 'is a test key'],
  ])('refuses a project %s', async (_, production, reason) => {
    const SETTINGS_FILE = join(dataDir, 'settings.json');
    writeFileSync(SETTINGS_FILE, JSON.stringify({ production }));
    const env = {
      SETTINGS_FILE,
      STRIPE_SECRET_KEY: 'sk_test_1',
      FIRESTORE_EMULATOR_HOST: '',
      // The command's first calls ask for the time and the user, and must stay on loopback should the refusal break.
      STRIPE_API_URL: `http://127.0.0.1:${await freePort()}`,
      FIREBASE_AUTH_EMULATOR_HOST: `127.0.0.1:${await freePort()}`,
      METADATA_SERVER_DETECTION: 'none',
    };
    const { code, stderr } = await runCli(['admin', '--project', 'production', 'user', 'a@example.com'], env).finished;
    expect({ code, stderr }).toEqual({ code: 1, stderr: expect.stringContaining(reason) });
  });

  it('does not make a database where there is none', async () => {
    const empty = join(dataDir, 'empty');
    mkdirSync(empty);
    for (const DATA_DIR of [empty, join(empty, 'missing')]) {
      const { code, stderr } = await runCli(['admin', 'audit'], { DATA_DIR }).finished;
      expect({ code, made: readdirSync(empty) }).toEqual({ code: 1, made: [] });
      expect(stderr).toContain('There is no data in');
    }
  });
});

describe('CSV', () => {
  it.each([
    ['@SUM(A1)', `"'@SUM(A1)"`],
    [' -2', `"' -2"`],
    ['a;"=1', `"a;'""=1"`],
    ['a;=1', `"a;'=1"`],
    ['say "hi",\nthen', '"say ""hi"",\nthen"'],
  ])('keeps %j as text', (text, cell) => expect(toCsv([[text]])).toBe(`${cell}\r\n`));
});
