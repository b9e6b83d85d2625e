import type { Page } from '@playwright/test';

/** Opens a page and waits until React has taken it over. */
export async function visit(page: Page, url: string): Promise<void> {
  await page.goto(url);
  await page.locator('html[data-ready]').waitFor({ state: 'attached' });
}

export const title = (page: Page) => page.getByRole('heading', { level: 1 });

export const topBar = (page: Page) => page.getByRole('banner');

/** The page then shows what a visitor sees until its scripts arrive, if they ever do. */
export const withholdScripts = (page: Page) => page.route('**/assets/*.js', (route) => route.abort());
