import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, it } from 'vitest';
import { memoryTokens } from '#adapters/memory/module.ts';
import { tokens } from '#adapters/tokens.ts';
import { openLocalBackend } from '#functions/local/container.ts';
import { operatorActions } from '#ports/collections.ts';
import { runCli } from '#tests/support/child-run.ts';

const dataDir = mkdtempSync(join(tmpdir(), 'cold-open-operators-'));
const { container, close } = openLocalBackend({ dataDir, env: {} });

afterAll(() => {
  close();
  rmSync(dataDir, { recursive: true });
});

const run = (line, ...more) => runCli([...line.split(' '), ...more], { DATA_DIR: dataDir }).finished;

const addUser = (email, emailVerified) =>
  container
    .get(memoryTokens.directory)
    .create({ email, displayName: null, emailVerified, providerIds: ['password'], passwordHash: null });

describe('the command line', { timeout: 120_000 }, () => {
  it('adds, resets, lists and removes an operator, and shows that in the log', async () => {
    addUser('ines@example.com', true);

    expect(
      await run('admin operator add', ' Ines@Example.com', '--by', 'founder', '--reason', 'Joins support'),
    ).toMatchObject({ code: 0, stdout: expect.stringMatching(/Setup code: (\w{4}-){4}\w{4}\n/) });
    const { setupCode } = JSON.parse((await run('admin operator reset ines@example.com --json')).stdout);
    expect((await run('admin log --json')).stdout).not.toContain(setupCode);
    expect((await run('admin operator list')).stdout).toMatch(/^ines@example.com {2}since \d{4}.*has not set up/);
    expect(await run('admin operator remove ines@example.com')).toMatchObject({ code: 0 });
    expect(await run('admin operator remove ines@example.com')).toMatchObject({ code: 1 });

    expect((await run('admin log --user ines@example.com')).stdout.trim().split('\n')).toEqual([
      expect.stringContaining('Remove operator  ines@example.com  Failed: That user is not an operator.'),
      expect.stringContaining('Remove operator  ines@example.com  Done'),
      expect.stringContaining('Reset operator  ines@example.com  Done'),
      expect.stringMatching(
        /UTC {2}founder \(command line\) {2}Add operator {2}ines@example.com {2}"Joins support" {2}Done$/,
      ),
    ]);
  });

  it('records every other change, whether it works or fails', async () => {
    const { uid } = addUser('mara@example.com', false);
    const commands = {
      'admin grant mara@example.com 5': { action: 'grantCredits', uid, details: { credits: '5' }, outcome: 'done' },
      'admin resync mara@example.com': { action: 'resyncWriter', uid, outcome: 'done' },
      'admin unblock mara@example.com': { action: 'unblockWriter', uid, outcome: 'done' },
      'admin export mara@example.com': { action: 'exportWriter', uid, outcome: 'done' },
      'admin delete mara@example.com --yes': { action: 'deleteWriter', uid, outcome: 'done' },
      'admin promo create SPRING --percent 20': {
        action: 'createPromotion',
        details: { code: 'SPRING' },
        outcome: 'done',
      },
      'admin waitlist': { action: 'exportWaitlist', outcome: 'done' },
      'admin promo end SPRING': { action: 'endPromotion', outcome: 'done' },
      'release publish 1.0.0 no-such-folder': { action: 'publishRelease', outcome: 'failed' },
      'release rollout 1.0.0 50': { action: 'setRollout', details: { version: '1.0.0' }, outcome: 'failed' },
      'release withdraw 1.0.0': { action: 'withdrawRelease', outcome: 'failed' },
      'release require none': { action: 'requireVersion', outcome: 'done' },
    };

    for (const [line, expected] of Object.entries(commands)) {
      await run(line, '--by', 'theo', '--reason', 'Ticket 7');
      const [{ data }] = await container.get(tokens.store).page(operatorActions, { limit: 1 });
      expect(data, line).toMatchObject({ ...expected, by: 'theo', operatorUid: null, reason: 'Ticket 7' });
    }
  });
});
