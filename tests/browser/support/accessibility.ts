import { AxeBuilder } from '@axe-core/playwright';
import { expect, test, type Page } from '@playwright/test';

const STANDARDS = ['wcag2a', 'wcag2aa', 'wcag21a', 'wcag21aa', 'wcag22aa', 'best-practice'];

/** Contrast measured halfway through a fade is nobody's. */
const animationsEnded = (page: Page) =>
  page.evaluate(async () => {
    await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
    const finite = document.getAnimations().filter(({ effect }) => Number.isFinite(effect.getComputedTiming().endTime));
    await Promise.allSettled(finite.map(({ finished }) => finished));
  });

/** Runs axe on the page as it stands, under a light and a dark system setting. The markup is the same on the emulators. */
export async function expectAccessible(page: Page): Promise<void> {
  if (test.info().project.name === 'firebase') return;
  for (const colorScheme of ['dark', 'light'] as const) {
    await page.emulateMedia({ colorScheme });
    await animationsEnded(page);
    // Legacy mode spares a blank tab for each run. It leaves out frames of other origins, which are not ours.
    const axe = new AxeBuilder({ page }).setLegacyMode().options({ resultTypes: ['violations'] });
    const { violations } = await axe.withTags(STANDARDS).analyze();
    const findings = violations.flatMap(({ id, nodes }) =>
      nodes.map(({ target, failureSummary }) => `${id} at ${target.join(' ')}: ${failureSummary}`),
    );
    expect(findings, `axe on ${page.url()} in ${colorScheme}`).toEqual([]);
  }
}

/** Narrows the window to 320 px, checks that nothing scrolls sideways, and widens it again. */
export async function expectNoSidewaysScroll(page: Page): Promise<void> {
  const size = page.viewportSize();
  await page.setViewportSize({ width: 320, height: 640 });
  const overflowPx = () =>
    page.evaluate(() => document.documentElement.scrollWidth - document.documentElement.clientWidth);
  await expect.poll(overflowPx, `sideways scroll on ${page.url()}`).toBeLessThanOrEqual(0);
  await page.setViewportSize(size);
}
