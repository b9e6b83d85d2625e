import { expectAccessible } from '../support/accessibility.ts';
import { expect, test } from '../support/fixtures.ts';
import { title, topBar, visit, withholdScripts } from '../support/site.ts';

const LIGHT = 'rgb(245, 240, 230)';
const DARK = 'rgb(23, 21, 18)';
const TOAST = 'You have access to unreleased functionality';

const expectPaper = (page, color) => expect(page.locator('body')).toHaveCSS('background-color', color);
const toggle = (page) => page.getByRole('button', { name: 'Dark mode' });
const barLink = (page, name) => topBar(page).getByRole('link', { name });

test('the first paint is dark when dark is stored, the system is light and no bundle has come', async ({ page }) => {
  await page.addInitScript(() => localStorage.setItem('theme', 'dark'));
  await withholdScripts(page);
  await page.goto('/');
  await expectPaper(page, DARK);
});

test('the scheme follows the system until the toggle is used, in every tab', async ({ page, context }) => {
  const otherTab = await context.newPage();
  await visit(otherTab, '/sign-in');
  await visit(page, '/');
  await page.emulateMedia({ colorScheme: 'dark' });
  await expectPaper(page, DARK);
  await page.emulateMedia({ colorScheme: 'light' });
  await expectPaper(page, LIGHT);

  await toggle(page).click();
  await expect(toggle(page)).toHaveAttribute('aria-pressed', 'true');
  await expectPaper(otherTab, DARK);
  await page.reload();
  await expectPaper(page, DARK);
});

test('the toast shows once in a session, for five seconds', async ({ page }) => {
  await page.clock.install({ time: 0 });
  await page.clock.pauseAt(60_000);
  await visit(page, '/sign-in');
  await expect(page.getByText(TOAST)).toHaveCount(1);
  await page.clock.runFor(4999);
  await expect(page.getByText(TOAST)).toHaveCount(1);
  await page.clock.runFor(1);
  await expect(page.getByText(TOAST)).toHaveCount(0);

  await page.clock.resume();
  await visit(page, '/sign-in');
  await expect(title(page)).toBeVisible();
  expect(await page.getByText(TOAST).count()).toBe(0);
});

test('the footer has the reader’s year, whenever the page was built', async ({ page }) => {
  await page.clock.setFixedTime('2041-06-01');
  await visit(page, '/');
  await expect(page.getByRole('contentinfo')).toContainText('© 2041');
});

test('the bar sticks, and changes its style with the first pixel of scrolling', async ({ page }) => {
  await visit(page, '/');
  await expect(topBar(page)).not.toHaveAttribute('data-scrolled');
  await page.evaluate(() => scrollTo(0, 1));
  await expect(topBar(page)).toHaveAttribute('data-scrolled');
  await page.getByRole('contentinfo').scrollIntoViewIfNeeded();
  await expect(topBar(page)).toBeInViewport();
});

test('the keyboard skips the bar, and a navigation moves the focus to the top of the new page', async ({ page }) => {
  await visit(page, '/');
  await page.keyboard.press('Tab');
  await expect(page.getByRole('link', { name: 'Skip to content' })).toBeInViewport();
  await page.keyboard.press('Enter');
  await page.keyboard.press('Tab');
  await expect(page.getByRole('link', { name: 'Get Started Today' })).toBeFocused();

  await page.getByRole('link', { name: 'Compare plans' }).press('Enter');
  await expect(title(page)).toHaveText('Choose Your Plan');
  await expect(page.getByRole('main')).toBeFocused();
  await expect(title(page)).toBeInViewport();

  await page.getByText('What is a credit?').press('Enter');
  await expect(page.getByText('One question or request to Quill.')).toBeVisible();
});

test('going back returns to where the reader was, and a fragment is scrolled to', async ({ page }) => {
  await visit(page, '/');
  const link = page.getByRole('link', { name: 'see what leaves your machine' });
  await link.click();
  await expect(page.locator('#what-leaves')).toBeFocused();
  await expect(page.getByRole('heading', { name: 'What leaves your machine.' })).toBeInViewport();

  await page.goBack();
  await expect(link).toBeInViewport();
});

test('the mobile menu works by keyboard, and closes on Escape and on a link', async ({ page }) => {
  await page.setViewportSize({ width: 320, height: 640 });
  await visit(page, '/');
  const menu = page.getByRole('button', { name: 'Menu' });
  await expect(barLink(page, 'Studio')).toBeHidden();

  await menu.press('Enter');
  await expectAccessible(page);
  await page.keyboard.press('Escape');
  await expect(barLink(page, 'Studio')).toBeHidden();

  await menu.press('Enter');
  await page.keyboard.press('Tab');
  await page.keyboard.press('Enter');
  await expect(page).toHaveURL('/editor');
  await expect(barLink(page, 'Studio')).toBeHidden();
});

test('the mobile menu never stays over the focus, another page or a wide bar', async ({ page }) => {
  const menu = page.getByRole('button', { name: 'Menu' });
  const openMenus = page.locator(':popover-open');
  await page.setViewportSize({ width: 820, height: 1180 });
  await visit(page, '/');
  await page.getByRole('link', { name: 'Compare plans' }).click();
  await expect(title(page)).toHaveText('Choose Your Plan');

  for (const leave of [
    () => menu.click(),
    () => barLink(page, 'Download').press('Tab'),
    () => page.goBack(),
    () => page.setViewportSize({ width: 1180, height: 820 }),
  ]) {
    await menu.click();
    await expect(openMenus).toHaveCount(1);
    await leave();
    await expect(openMenus).toHaveCount(0);
  }
});

test('nothing moves for a reader who asks for reduced motion', async ({ page }) => {
  const animations = () => page.evaluate(() => document.getAnimations().length);
  await page.emulateMedia({ reducedMotion: 'reduce' });
  await visit(page, '/editor');
  expect(await animations()).toBe(0);
  await page.emulateMedia({ reducedMotion: 'no-preference' });
  await expect.poll(animations).toBeGreaterThan(0);
});

test('with storage blocked, pages show and the toggle works', async ({ page }) => {
  await page.addInitScript(() => {
    for (const area of ['localStorage', 'sessionStorage']) {
      Object.defineProperty(window, area, {
        get() {
          throw new DOMException('Access is denied.', 'SecurityError');
        },
      });
    }
  });
  await visit(page, '/?test');
  await toggle(page).click();
  await barLink(page, 'Profile').click();

  await expect(title(page)).toHaveText('Sign in');
  await expectPaper(page, DARK);
});

test.describe('when a chunk is gone after a deploy', () => {
  const gone = (route) => route.fulfill({ status: 404 });

  test('a link loads its page afresh', async ({ page }) => {
    await visit(page, '/');
    await page.route('**/assets/pricing-page-*.js', gone);
    await barLink(page, 'Pricing').click();
    await expect(title(page)).toHaveText('Choose Your Plan');

    await barLink(page, 'About').click();
    await expect(title(page)).toHaveText('Made for the rewrite.');
  });

  for (const chunk of ['index', 'profile-area']) {
    test(`an account page without ${chunk} says so, and does not reload in a loop`, async ({ page }) => {
      let loads = 0;
      page.on('request', (request) => (loads += Number(request.isNavigationRequest())));
      await page.route(`**/assets/${chunk}-*.js`, gone);
      await page.goto('/profile');

      await expect(title(page)).toHaveText('This page did not load');
      await expectAccessible(page);
      expect(loads).toBe(1);
    });
  }

  test('offline, the bar stays and leads on', async ({ page, context }) => {
    await visit(page, '/');
    await context.setOffline(true);
    await barLink(page, 'Pricing').click();
    await expect(title(page)).toHaveText('This page did not load');

    await barLink(page, 'Cold Open').click();
    await expect(title(page)).toHaveText('Have them by the end of page one.');
  });
});
