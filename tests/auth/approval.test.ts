import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { followSignIn } from '#core/client/auth/follow-sign-in.ts';
import { appLink, COMPLETED_ATTEMPT_MS, PENDING_ATTEMPT_MS } from '#core/domain/auth-attempt.ts';
import { DAY_MS } from '#core/domain/calendar.ts';
import { MAX_DEVICES } from '#core/domain/devices.ts';
import { deviceOf } from '#ports/server/identity.ts';
import { createWorld } from '#tests/support/world.ts';
import { askAsDevice, askByHandOff, LAPTOP } from './asking-desktops.ts';
import { eventually, failing, signedUpTab } from './tab.ts';

const NOT_FOUND = { state: 'error', message: 'Login Attempt Not Found. Please try again.' };
const FAILED = { state: 'error', message: 'Error updating auth attempt. Please try again.' };

/** A signed-in browser. Each `open` is another load of the approval page. */
async function newBrowser(world, form?) {
  const tab = await signedUpTab(world, form);
  let stored = null;
  const lastEnding = { get: () => stored, set: (text) => (stored = text) };

  async function open(sessionId, patienceMs = Infinity) {
    const steps = [];
    const controls = tab.bind(followSignIn)({ sessionId, lastEnding, pollMs: 1, patienceMs }, (step) =>
      steps.push(step),
    );
    onTestFinished(controls.stop);
    await eventually(() => expect(steps.at(-1).state).not.toBe('reading'));
    return { ...controls, steps, states: () => steps.map(({ state }) => state) };
  }
  return { ...tab, open };
}

const expectStep = ({ steps }, step) => eventually(() => expect(steps.at(-1)).toMatchObject(step));

async function asked(ask) {
  const world = createWorld();
  const browser = await newBrowser(world);
  const desktop = await ask(world);
  return { world, browser, desktop, page: await browser.open(desktop.sessionId) };
}

async function approveAndCollect({ page, desktop }) {
  page.approve();
  await eventually(() => expect(page.states()).toContain('success'));
  const user = await desktop.collect();
  await expectStep(page, { state: 'acknowledged' });
  return user;
}

describe.for([
  { kind: 'a device', ask: askAsDevice, asker: LAPTOP },
  { kind: 'a desktop without a proof key', ask: askByHandOff, asker: null },
])('the approval page, for $kind,', ({ ask, asker }) => {
  test('reads the attempt, asks, and goes through the specified states', async () => {
    const { world, browser, desktop, page } = await asked(ask);
    expect(page.steps).toEqual([{ state: 'reading' }, { state: 'idle', asker }]);
    expect(deviceOf((await approveAndCollect({ page, desktop })).uid).uid).toBe(browser.uid);
    expect(page.states()).toEqual(['reading', 'idle', 'updating', 'success', 'acknowledged']);
    expect(world.logged).toEqual([]);
  });

  test.for(['cancel', 'approve'])('is finished when opened again, and offers no %s', async (click) => {
    const { browser, desktop, page } = await asked(ask);
    await approveAndCollect({ page, desktop });
    const again = await browser.open(desktop.sessionId);
    again[click]();
    expect(again.states()).toEqual(['reading', 'finished']);
  });

  test.for(['cancel', 'approve'])('answers %s in a tab that was left asking with "finished"', async (click) => {
    const { browser, desktop, page } = await asked(ask);
    await approveAndCollect({ page: await browser.open(desktop.sessionId), desktop });
    page[click]();
    await expectStep(page, { state: 'finished' });
  });

  test('stops the desktop and kills the link on Cancel', async () => {
    const { browser, desktop, page } = await asked(ask);
    const leftAsking = await browser.open(desktop.sessionId);
    page.cancel();
    await expectStep(page, { state: 'cancelled' });
    await expect(desktop.collect()).rejects.toThrow(/cancelled|not approved/);

    expect((await browser.open(desktop.sessionId)).states()).toEqual(['reading', 'cancelled']);
    leftAsking.approve();
    await expectStep(leftAsking, { state: 'cancelled' });
  });

  test('does not call a Cancel done that never arrived', async () => {
    const { browser, page } = await asked(ask);
    vi.spyOn(browser.ports.billing, 'call').mockImplementationOnce(failing('unavailable'));
    page.cancel();
    await expectStep(page, { state: 'idle', cancel: 'failed' });
    page.cancel();
    await expectStep(page, { state: 'cancelled' });
  });

  test('says that an attempt has expired, before and after asking', async () => {
    const { world, browser, desktop, page } = await asked(ask);
    world.clock.advance(PENDING_ATTEMPT_MS + 1);
    expect((await browser.open(desktop.sessionId)).states()).toEqual(['reading', 'expired']);
    page.approve();
    await expectStep(page, { state: 'expired' });
    expect(await browser.ports.billing.call('listDevices', null)).toEqual({ devices: [] });
  });

  test('finds out what happened when the connection drops with the answer to Continue', async () => {
    const { browser, desktop, page } = await asked(ask);
    const { billing, documents } = browser.ports;
    const [call, merge] = [billing.call.bind(billing), documents.merge.bind(documents)];
    let offline = false;
    function drop() {
      offline = true;
      return failing('unavailable')();
    }
    vi.spyOn(documents, 'merge').mockImplementation((...write) => merge(...write).then(drop));
    vi.spyOn(billing, 'call').mockImplementation((name, request) => {
      if (offline) return drop();
      return name === 'answerSignIn' ? call(name, request).then(drop) : call(name, request);
    });
    page.approve();
    await expectStep(page, { state: 'unconfirmed' });
    await desktop.collect();
    offline = false;

    await expectStep(page, { state: 'finished' });
    expect(page.states()).not.toContain('error');
  });

  test('says that no computer has collected the sign-in when the desktop has quit', async () => {
    const { world, browser, desktop } = await asked(ask);
    desktop.quit();
    const page = await browser.open(desktop.sessionId, 0);
    page.approve();
    await expectStep(page, { state: 'success', overdue: true });
    await expectStep(await browser.open(desktop.sessionId, 0), { state: 'approved', overdue: true });

    world.clock.advance(COMPLETED_ATTEMPT_MS);
    await expectStep(page, { state: 'lapsed' });
  });

  test('leaves the attempt open after an approval that failed', async () => {
    const { browser, desktop, page } = await asked(ask);
    vi.spyOn(browser.ports.billing, 'call').mockImplementationOnce(failing('unavailable'));
    page.approve();
    await expectStep(page, FAILED);
    await approveAndCollect({ page: await browser.open(desktop.sessionId), desktop });
  });
});

describe('the approval page', () => {
  test('has no token for a device, and none in its link', async () => {
    const { page } = await asked(askAsDevice);
    page.approve();
    await expectStep(page, { state: 'success', customToken: null });
    expect(appLink('coldopen', 'coldopen', null)).toBe('coldopen://auth-success');
  });

  test('goes on waiting for the desktop after a reload, and through a failed request', async () => {
    const { browser, desktop, page } = await asked(askAsDevice);
    page.approve();
    await expectStep(page, { state: 'success' });
    page.stop();

    const reloaded = await browser.open(desktop.sessionId);
    const call = vi.spyOn(browser.ports.billing, 'call').mockImplementationOnce(failing('unavailable'));
    await eventually(() => expect(call).toHaveBeenCalled());
    await desktop.collect();
    await expectStep(reloaded, { state: 'acknowledged' });
    expect(reloaded.states()).toEqual(['reading', 'approved', 'acknowledged']);
  });

  test.for(['success', 'unconfirmed'])('claims no ending if it is offline from "%s" until a sweep', async (state) => {
    const { world, browser, desktop, page } = await asked(askAsDevice);
    const { billing } = browser.ports;
    const call = billing.call.bind(billing);
    const drop = failing('unavailable');
    const offline = vi.spyOn(billing, 'call').mockImplementation(drop);
    offline.mockImplementationOnce((...args) => (state === 'success' ? call(...args) : call(...args).then(drop)));
    page.approve();
    await expectStep(page, { state });
    await desktop.collect();
    world.clock.advance(2 * DAY_MS);
    await world.server.sweep();
    offline.mockRestore();

    await expectStep(page, { state: 'forgotten' });
  });

  test('counts an approval whose answer was lost', async () => {
    const { browser, page } = await asked(askAsDevice);
    const { billing } = browser.ports;
    const call = billing.call.bind(billing);
    vi.spyOn(billing, 'call').mockImplementationOnce((...args) => call(...args).then(failing('unavailable')));
    page.approve();
    await expectStep(page, { state: 'approved' });
  });

  test('tells another account that the link is taken', async () => {
    const { world, desktop, page } = await asked(askAsDevice);
    await approveAndCollect({ page, desktop });
    const other = await newBrowser(world, { email: 'ines@example.com' });
    expect((await other.open(desktop.sessionId)).states()).toEqual(['reading', 'taken']);
  });

  test('says so when the account has no room for another device', async () => {
    const { browser, page } = await asked(askAsDevice);
    for (let count = 0; count < MAX_DEVICES; count++) await browser.ports.billing.call('registerDevice', LAPTOP);
    page.approve();
    await expectStep(page, { state: 'error', message: expect.stringContaining('Sign one out in Settings') });
  });

  test('does not ask about an attempt that it could not read', async () => {
    const { browser, desktop } = await asked(askAsDevice);
    vi.spyOn(browser.ports.billing, 'call').mockImplementationOnce(failing('unavailable'));
    expect((await browser.open(desktop.sessionId)).states()).toEqual(['reading', 'unreadable']);
  });

  test.for(['', 'short', '../users/x', 'f'.repeat(32)])(
    'does not find %j, whatever ended before',
    async (sessionId) => {
      const { browser, desktop, page } = await asked(askAsDevice);
      await approveAndCollect({ page, desktop });
      expect((await browser.open(sessionId)).steps.at(-1)).toEqual(NOT_FOUND);
    },
  );
});
