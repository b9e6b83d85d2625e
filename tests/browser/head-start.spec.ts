import { button, heading, submitSignIn } from './steps/auth.ts';
import { callAs, figure, hold, openProfilePage, recordCalls, rows } from './steps/billing.ts';
import { TERMS } from './steps/terms.ts';
import { expect, ON_BOTH, test } from './support/fixtures.ts';

const SCRIPTS = /\/assets\/.*\.js$/;
const PLAN = /\/getUserSubscriptions$/;
const balance = (page) => figure(page, 'Credits left');
const openOverview = (page) => page.goto('/profile', { waitUntil: 'domcontentloaded' });

/** Gives a way to read every text that the balance has had in the tab's present page, however briefly. */
async function recordBalances(page) {
  await page.addInitScript(() => {
    window.balances = new Set();
    new MutationObserver(() => {
      const text = document.querySelector('[data-slot=balance]')?.textContent;
      if (text) window.balances.add(text);
    }).observe(document, { subtree: true, childList: true, characterData: true });
  });
  return () => page.evaluate(() => [...window.balances]);
}

/** Makes the stored ID token one from yesterday, which no server would take. */
const expireToken = (page) =>
  page.evaluate(() => {
    for (const [key, stored] of Object.entries(localStorage)) {
      const expired = stored
        .replace(/"(expirationTime|expiresAtMs)":\d+/, '"$1":1')
        .replace(/"(accessToken|idToken)":"[^"]+"/, '"$1":"expired"');
      localStorage.setItem(key, expired);
    }
  });

test('the balance needs no script, and React takes over the same answer in place', ON_BOTH, async ({ page, seed }) => {
  await seed.writer();
  await page.setViewportSize({ width: 360, height: 740 });

  for (const afterADay of [false, true]) {
    await page.goto('/robots.txt');
    if (afterADay) await expireToken(page);
    const requests = [];
    page.on('request', (request) => requests.push(request));
    const releaseScripts = await hold(page, SCRIPTS);

    await openOverview(page);
    await expect(balance(page)).toHaveText(`${TERMS.free}`);
    await expect(button(page, 'Logout')).toBeHidden();
    const places = () => Promise.all(['Credits left', 'Streak'].map((label) => figure(page, label).boundingBox()));
    const before = await places();

    releaseScripts();
    await expect(figure(page, 'Streak')).toHaveText('0 days');
    expect(await places()).toEqual(before);
    const asked = requests.filter((request) => PLAN.test(request.url()));
    expect(asked.map((request) => request.url())).toEqual([new URL('/api/getUserSubscriptions', page.url()).href]);
    const token = (await asked[0].headerValue('authorization')).replace('Bearer ', '');
    expect(requests.filter((request) => request.url().includes(token))).toEqual([]);
  }
});

test('a stored session that was ended elsewhere shows no balance', ON_BOTH, async ({ page, seed, email }) => {
  await seed.writer();
  const [request] = await Promise.all([page.waitForRequest(PLAN), page.goto('/profile')]);
  const call = await callAs(request);
  await expect(button(page, 'Logout')).toBeVisible();
  await page.goto('/robots.txt');
  // Firebase ends only the sessions of an earlier second.
  await expect.poll(async () => (await call('signOutEverywhere', {})).status).toBe(401);

  const stored = await page.evaluate(() => ({ ...localStorage }));
  const balances = await recordBalances(page);
  await openOverview(page);
  await expect(page).toHaveURL(/\/sign-in\?/);
  expect(await balances()).toEqual([]);

  await test.step('a reason that only the head is given shows, though Auth has signed out before it comes', async () => {
    await page.goto('/robots.txt');
    await page.evaluate((items) => Object.assign(localStorage, items), stored);
    const asked = Promise.withResolvers();
    await page.route(PLAN, asked.resolve, { times: 1 });
    await openOverview(page);
    await expect(heading(page, 'Sign in')).toBeVisible();
    const error = {
      status: 'UNAUTHENTICATED',
      message: 'We removed a way in.',
      details: { reason: 'methods-removed' },
    };
    await (await asked.promise).fulfill({ status: 401, json: { error } });
    await expect(page.getByText(error.message)).toBeVisible();

    await submitSignIn(page, email);
    await expect(balance(page), 'the old refusal does not end the new session').toHaveText(`${TERMS.free}`);
  });
});

test(
  'the balance goes with a sign-out, and never shows for the next writer',
  ON_BOTH,
  async ({ page, context, backend, email, seed }) => {
    await seed.writerOn('/profile');
    const [shown, waiting] = [await context.newPage(), await context.newPage()];
    await hold(shown, SCRIPTS);
    await openOverview(shown);
    await expect(balance(shown)).toHaveText(`${TERMS.free}`);

    const balances = await recordBalances(waiting);
    const [releaseScripts, releasePlan] = [await hold(waiting, SCRIPTS), await hold(waiting, PLAN)];
    await Promise.all([waiting.waitForRequest(PLAN), openOverview(waiting)]);

    await button(page, 'Logout').click();
    await expect(balance(shown)).toHaveText('');
    const calls = recordCalls(shown, ['getUserSubscriptions']);
    await openOverview(shown);
    await expect(balance(shown)).toHaveText('');
    expect(calls).toEqual([]);

    await backend.seeding(page, `next-${email}`).account();
    releasePlan();
    releaseScripts();
    await expect(waiting.getByText(`next-${email}`, { exact: true })).toBeVisible();
    expect(await balances()).toEqual(['0']);
  },
);

test('a page that Back restores after a sign-out shows no balance', ON_BOTH, async ({ page, seed }) => {
  await seed.writerOn('/profile');
  await expect(figure(page, 'Streak')).toHaveText('0 days');
  // Playwright turns the back-forward cache off. A page in it gets no storage event, and nor does one for its own write.
  await page.evaluate(() => {
    localStorage.clear();
    dispatchEvent(new PageTransitionEvent('pageshow', { persisted: true }));
  });
  await expect(page).toHaveURL(/\/sign-in\?/);
});

test('each page shows what is known at once, and after two days it is today’s', async ({ page, backend, seed }) => {
  await seed.subscriber();
  const [request] = await Promise.all([page.waitForRequest(PLAN), page.clock.install(), page.goto('/profile')]);
  const call = await callAs(request);
  await call('spendCredit', { requestId: 'first' });
  await expect(figure(page, 'Streak')).toHaveText('1 day');
  const lists = { Billing: 'Invoices', 'Credit History': 'Credit history', Usage: 'Recent activity' };
  async function seeEachList() {
    for (const [name, list] of Object.entries(lists)) {
      await openProfilePage(page, name);
      await expect(rows(page, list).first()).toBeVisible();
    }
  }
  await seeEachList();

  const release = await hold(page, /\/api\//);
  await backend.advanceBillingClock(2);
  await seeEachList();
  await openProfilePage(page, 'Overview');
  await expect(balance(page)).toHaveText(`${TERMS.pro - 1}`);
  release();
  await expect(figure(page, 'Streak')).toHaveText('0 days');

  // A page that nobody touches asks again when its day is over.
  await call('spendCredit', { requestId: 'second' });
  await expect(figure(page, 'Streak')).toHaveText('1 day');
  await backend.advanceBillingClock(2);
  await page.clock.fastForward('48:00:00');
  await expect(figure(page, 'Streak')).toHaveText('0 days');
});
