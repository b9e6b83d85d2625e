/** Fetches a page's code when a link to it is pointed at or focused, a moment before the click. */
export function preloadOnIntent(preload: (pathname: string) => Promise<void>): void {
  const onIntent = ({ target }: Event) => {
    const link = target instanceof Element ? target.closest('a') : null;
    // A failure is ignored here. If the link is followed, `PageBoundary` handles it.
    if (link?.origin === location.origin) preload(link.pathname).catch(() => undefined);
  };
  document.addEventListener('pointerover', onIntent);
  document.addEventListener('focusin', onIntent);
}
