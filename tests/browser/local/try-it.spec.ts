import { readFile } from 'node:fs/promises';
import { featureScript } from '#tests/fountain/feature-script.ts';
import { expectAccessible, expectNoSidewaysScroll } from '../support/accessibility.ts';
import { expect, test } from '../support/fixtures.ts';

const SCRIPT = 'INT. CAFÉ - DAY\n\nZOË\nThe password is *marzipan*.\n';

const editor = (page) => page.getByRole('textbox', { name: 'Fountain text' });
const preview = (page) => page.getByRole('region', { name: 'Formatted script' });
const listed = (page, name) => page.getByRole('list', { name }).getByRole('listitem');
const open = (page, name, content) =>
  page.locator('input[type=file]').setInputFiles({ name, mimeType: 'text/plain', buffer: Buffer.from(content) });

async function start(page) {
  await page.goto('/editor');
  await page.locator('html[data-ready]').waitFor();
  await page.getByRole('button', { name: 'Try it in your browser' }).click();
  await expect(preview(page)).toContainText('FERRY TERMINAL');
}

test('the editor’s code is fetched only when it is asked for', async ({ page }) => {
  const fetched = [];
  page.on('request', (request) => fetched.push(request.url()));
  await page.goto('/editor');
  await page.locator('html[data-ready]').waitFor();
  expect(fetched.join()).not.toContain('/try-it-');
  await page.getByRole('button', { name: 'Try it in your browser' }).click();
  await expect(editor(page)).toBeVisible();
  expect(fetched.join()).toContain('/try-it-');
});

test('typing gives a formatted script with its scenes and characters', async ({ page }) => {
  await start(page);
  await editor(page).fill(`${SCRIPT}\n[[Too sweet?]]`);
  await expect(preview(page).locator('em')).toHaveText('marzipan');
  await expect(listed(page, 'Scenes')).toHaveText(['1 INT. CAFÉ - DAY']);
  await expect(listed(page, 'Characters')).toHaveText(['ZOË 1 speech']);
  await expect(preview(page)).not.toContainText('Too sweet?');
  await page.getByLabel('Show notes').check();
  await expect(preview(page)).toContainText('Too sweet?');
});

test('the text never leaves the browser, and markup in it stays text', async ({ page, context }) => {
  await start(page);
  const traffic = [];
  context.on('request', (request) =>
    traffic.push(`${request.method()} ${new URL(request.url()).pathname}${new URL(request.url()).search}`),
  );
  page.on('websocket', (socket) => traffic.push(socket.url()));

  const markup = '<img src="/marzipan.png"><script>fetch("/marzipan")</script>';
  await editor(page).pressSequentially('marzipan');
  await open(page, 'marzipan.fountain', `Title: ${markup}\n\nINT. ${markup}\n\n@${markup}\n${markup}`);
  await expect(listed(page, 'Characters')).toContainText([markup]);
  await expect(preview(page).getByText(markup)).toHaveCount(4);
  await editor(page).blur();
  await page.getByRole('link', { name: 'Pricing' }).first().click();
  await expect(page.getByRole('heading', { name: 'Choose Your Plan' })).toBeVisible();

  // Only the build's own files, by their fixed names, may have been asked for.
  const ownFile = /^GET \/(assets\/[\w.-]+\.(js|css|woff2)|favicon\.svg|page-files\.txt)$/;
  expect(traffic.filter((line) => !ownFile.test(line))).toEqual([]);
  expect(JSON.stringify([traffic, page.url(), await context.cookies()])).not.toContain('marzipan');
});

test('a failed open keeps what was typed, and a good one can be undone', async ({ page }) => {
  await start(page);
  await editor(page).fill('My only copy.');
  await open(page, 'draft.pdf', '%PDF-1.7');
  await expect(page.getByRole('alert')).toContainText('“draft.pdf” is a PDF');
  await expect(editor(page)).toHaveValue('My only copy.');

  await open(page, 'draft.txt', Buffer.from(SCRIPT.replaceAll('\n', '\r\n'), 'latin1'));
  await expect(editor(page)).toHaveValue(SCRIPT);
  await expect(page.getByRole('alert')).toHaveCount(0);
  await editor(page).fill('Revised.');
  await page.getByRole('button', { name: 'Bring back the earlier text' }).click();
  await expect(editor(page)).toHaveValue('My only copy.');
  await expect(preview(page)).toHaveText('My only copy.');
  await page.getByRole('button', { name: 'Switch to the other text' }).click();
  await expect(editor(page)).toHaveValue('Revised.');
});

test('a dropped file opens, and saves again', async ({ page }) => {
  await start(page);
  const dataTransfer = await page.evaluateHandle((text) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([text], 'cafe.txt'));
    return transfer;
  }, SCRIPT);
  await editor(page).dispatchEvent('drop', { dataTransfer });
  await expect(editor(page)).toHaveValue(SCRIPT);

  const [download] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('button', { name: 'Save as' }).click(),
  ]);
  expect(download.suggestedFilename()).toBe('cafe.fountain');
  expect(await readFile(await download.path(), 'utf8')).toBe(SCRIPT);
});

test('in a feature, the outline jumps to a scene and the preview follows the typing', async ({ page }) => {
  await start(page);
  await open(page, 'feature.fountain', featureScript());
  await expect(listed(page, 'Scenes')).toHaveCount(160);
  await listed(page, 'Scenes').nth(99).getByRole('button').click();
  await expect(preview(page).getByText('entry number 99.')).toBeInViewport();
  await expect(editor(page)).toBeFocused();
  expect(await editor(page).evaluate((box) => box.scrollTop / box.scrollHeight)).toBeCloseTo(99 / 160, 1);

  await page.keyboard.press('ControlOrMeta+End');
  await page.keyboard.type('Thunder.');
  await expect(preview(page).getByText('Thunder.')).toBeInViewport();
});

test('it is accessible, and fits a narrow phone', async ({ page }) => {
  await start(page);
  await open(page, `${'long'.repeat(30)}.txt`, `${SCRIPT}\n${'W'.repeat(90)} ^\nNo.\n\n# One\n\n[[${'w'.repeat(90)}]]`);
  await page.getByLabel('Show notes').check();
  await expectAccessible(page);
  await expectNoSidewaysScroll(page);
});

const earlierDrafts = async (page) => {
  await page.getByText(/^Earlier drafts/).click();
  return listed(page, 'Earlier drafts');
};

test('a scene survives Back, a reload, failed chunks, files and a second tab, until it is cleared', async ({
  page,
  context,
}) => {
  await start(page);
  await editor(page).fill(SCRIPT);
  await expect(page.getByText('kept in this browser’s storage')).toBeVisible();
  await page.route('**/assets/{pricing-page,read-script-file}-*.js', (route) => route.fulfill({ status: 404 }));
  await open(page, 'one.txt', 'One.');
  await expect(page.getByRole('alert')).toContainText('opens files did not load');
  await page.getByRole('link', { name: 'Pricing' }).first().click();
  await expect(page.getByRole('heading', { name: 'Choose Your Plan' })).toBeVisible();
  await page.unrouteAll();
  await page.goBack();
  await expect(editor(page)).toHaveValue(SCRIPT);
  await page.reload();
  await expect(editor(page)).toHaveValue(SCRIPT);

  for (const name of ['one', 'two']) {
    await open(page, `${name}.txt`, name);
    await expect(editor(page)).toHaveValue(name);
  }
  await open(page, 'three.pdf', '%PDF-1.7');
  await page.reload();
  await expect(editor(page)).toHaveValue('two');
  const drafts = await earlierDrafts(page);
  await expect(drafts).toHaveText([/^INT. CAFÉ - DAY/]);
  await expectAccessible(page);
  await drafts.getByRole('button', { name: 'Bring back' }).click();
  await expect(editor(page)).toHaveValue(SCRIPT);

  const second = await context.newPage();
  await second.goto('/editor');
  await editor(second).fill('Another scene.');
  await expect(await earlierDrafts(page)).toHaveText([/^Another scene./]);
  await page.reload();
  await expect(editor(page)).toHaveValue(SCRIPT);
  await second.reload();
  await editor(second).fill('Another scene, revised.');
  await expect(await earlierDrafts(second), 'a reload makes no copy').toHaveText([/^INT. CAFÉ/]);

  page.once('dialog', (dialog) => dialog.accept());
  await page.getByRole('button', { name: 'Clear all drafts' }).click();
  await expect(preview(page)).toContainText('FERRY TERMINAL');
  await expect(second.getByText('deleted or changed in another tab')).toBeVisible();
  expect(JSON.stringify(await context.storageState())).not.toMatch(/marzipan|Another scene/);
});

test('a draft that reopens moves nothing on the page', async ({ page }) => {
  await start(page);
  await editor(page).fill(SCRIPT);
  const asked = Promise.withResolvers();
  await page.route('**/assets/try-it-*.js', (route) => asked.resolve(route));
  await page.reload({ waitUntil: 'commit' });
  const held = await asked.promise;
  await page.evaluate(() => document.fonts.ready);
  const room = () => page.locator('#try-it').evaluate((section) => section.offsetHeight);
  const before = await room();
  await held.continue();
  await expect(editor(page)).toHaveValue(SCRIPT);
  expect(await room()).toBe(before);
});

test('with storage full, the page says so, keeps the text in memory and asks before it closes', async ({ page }) => {
  await start(page);
  await page.evaluate(() => {
    for (let size = 2 ** 23; size >= 1; size /= 2) {
      try {
        localStorage.setItem(`filler-${size}`, 'x'.repeat(size));
      } catch {
        // A smaller piece may still fit.
      }
    }
  });
  await editor(page).fill(SCRIPT);
  await expect(page.getByText('storage for this site is full')).toBeVisible();
  await expect(page.getByText('kept in this browser’s storage')).toBeHidden();
  await page.getByRole('link', { name: 'Pricing' }).first().click();
  await expect(page.getByRole('heading', { name: 'Choose Your Plan' })).toBeVisible();
  await page.goBack();
  await expect(editor(page)).toHaveValue(SCRIPT);

  const asked = page.waitForEvent('dialog');
  await page.close({ runBeforeUnload: true });
  expect((await asked).type()).toBe('beforeunload');
  await (await asked).accept();
});
