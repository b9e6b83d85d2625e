import { expect, test } from '../support/fixtures.ts';

test.use({ timesItsClicks: true });

test('a second click does not sign out the device that slid under the pointer', async ({ page, seed }) => {
  await seed.writer();
  for (const name of ['One', 'Two', 'Three', 'Four']) await seed.device(name);
  // So tall that nothing scrolls.
  await page.setViewportSize({ width: 1280, height: 2600 });
  await page.goto('/profile/settings');
  const devices = page.getByRole('region', { name: 'Devices' }).getByRole('listitem');
  await expect(devices).toHaveCount(4);
  const calls = [];
  page.on('request', (request) => request.url().endsWith('/signOutDevice') && calls.push(request));
  const box = await devices.first().getByRole('button').boundingBox();
  const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];

  // Each click carries its own time, so that a busy machine cannot stretch the gap. It counts as a first, as a tap may.
  const browser = await page.context().newCDPSession(page);
  const start = Date.now();
  async function clickAt(ms) {
    const click = { x, y, button: 'left', clickCount: 1, timestamp: (start + ms) / 1000 };
    for (const type of ['mousePressed', 'mouseReleased'])
      await browser.send('Input.dispatchMouseEvent', { type, ...click });
  }

  await clickAt(0);
  await expect(devices).toHaveCount(3);
  await clickAt(200);
  expect(await devices.first().getByRole('button').isEnabled()).toBe(true);
  expect(calls).toHaveLength(1);

  await clickAt(900);
  await expect(devices, 'a click that was meant counts').toHaveCount(2);
  expect(calls).toHaveLength(2);
});
