import { randomUUID } from 'node:crypto';
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { runCli } from '#tests/support/child-run.ts';
import { approveAs } from './examples.ts';
import { startLocalSite } from './local-site.ts';

const site = await startLocalSite();
afterAll(site.stop);

function newComputer({ origin, folder } = site) {
  const file = join(folder, randomUUID());
  const env = { DESKTOP_BACKEND: 'local', DESKTOP_SITE: origin, DESKTOP_SESSION_FILE: file, SETTINGS_FILE: undefined };
  const start = (...args) => runCli(['desktop', ...args], env);
  return { file, start, run: (...args) => start(...args).finished };
}

async function signedInComputer(on = site) {
  const computer = newComputer({ ...on, folder: site.folder });
  const writer = await on.newWriter();
  expect(await computer.run('login', '--token', await writer.auth.getIdToken())).toMatchObject({ code: 0 });
  return { ...computer, writer };
}

const failure = (code, message) => ({ code, stdout: '', stderr: expect.stringContaining(message) });

describe('cold-open desktop', () => {
  test('signs in by hand-off, keeps the session to itself, spends and signs out', async () => {
    const { file, start, run } = newComputer();
    const writer = await site.newWriter();
    const login = start('login');
    const [, link, code] = await login.waitFor(/^(http\S+)\nCode: (\S+)\n/m);
    await approveAs(writer, link, code);
    expect(await login.finished).toMatchObject({ code: 0, stderr: '' });
    expect(statSync(file).mode & 0o777).toBe(0o600);

    expect(await run('spend', '--task', 'dialogue', '--request-id', 'scene 1')).toMatchObject({
      code: 0,
      stdout: 'Request scene 1 is paid for.\nCredits: 14 (14 plan, 0 add-on)\n',
    });
    expect((await run('status')).stdout).toContain(`Signed in as ${writer.email}.\nPlan: Free\nCredits: 14`);
    expect(JSON.parse((await run('status', '--json')).stdout)).toMatchObject({
      uid: writer.uid,
      creditSummary: { totalAvailable: 14 },
      entitlements: { allModels: false },
    });

    expect(await run('logout')).toMatchObject({ code: 0, stdout: 'Signed out.\n' });
    expect(readFileSync(file, 'utf8')).not.toContain('Token');
    expect(await run('status')).toMatchObject(failure(3, 'You are not signed in.'));
  });

  test('exits with 4 when the credits are gone, and with 1 for a bad request', async () => {
    const { run, writer } = await signedInComputer();
    for (let spent = 0; spent < 15; spent++) await writer.billing.call('spendCredit', { requestId: `r${spent}` });
    expect(await run('spend')).toMatchObject(failure(4, 'credits'));
    expect(await run('spend', '--request-id', '')).toMatchObject(failure(1, 'requestId'));
    expect(await run('spend', '--task', 'sonnet')).toMatchObject(failure(1, 'brainstorm, character, dialogue'));
  });

  test('sends one server’s session to no other, and says how to retry when a server is gone', async () => {
    const other = await startLocalSite();
    const { run } = await signedInComputer(other).finally(other.stop);

    expect(await run('--site', site.origin, 'logout')).toMatchObject({ stdout: 'You were not signed in.\n' });
    expect(await run('spend', '--request-id', 'take-1')).toMatchObject(failure(1, 'again with --request-id take-1'));
    expect(await run('login')).toMatchObject(failure(1, other.origin));
  });

  test('leaves a file that is not its own alone', async () => {
    const { file, run } = newComputer();
    writeFileSync(file, 'FADE IN:');
    expect(await run('logout')).toMatchObject(failure(1, `${file} is not a session file.`));
    expect(readFileSync(file, 'utf8')).toBe('FADE IN:');
  });

  test('names what is wrong with a token or an address', async () => {
    const { run } = newComputer();
    expect(await run('login', '--token', 'hello')).toMatchObject(failure(1, 'not an authentication token'));
    expect(await run('--site', 'localhost', 'status')).toMatchObject(failure(1, 'Expected an address'));
    expect(await run('--backend', 'firebase', 'status')).toMatchObject(failure(1, 'neither the production nor'));
  });
});
