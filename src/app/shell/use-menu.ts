import { useEffect, useRef, type RefObject } from 'react';

/** From this width the menu lies in the bar. */
const WIDE = '(min-width: 900px)';

/** Closes the mobile menu on a navigation, when the focus leaves it, and when the window becomes wide. */
export function useMenu(): RefObject<HTMLDivElement | null> {
  const menu = useRef<HTMLDivElement>(null);

  useEffect(() => {
    const popover = menu.current;
    if (!popover || !('togglePopover' in popover)) return undefined;
    const subscription = new AbortController();
    const { signal } = subscription;
    const close = () => void popover.togglePopover(false);
    const isIn = (selector: string, { target }: Event) => target instanceof Element && target.closest(selector);

    popover.addEventListener('click', (event) => isIn('a', event) && close(), { signal });
    addEventListener('focusin', (event) => isIn('[popover], [popovertarget]', event) || close(), { signal });
    addEventListener('popstate', close, { signal });
    matchMedia(WIDE).addEventListener('change', close, { signal });
    return () => subscription.abort();
  }, []);

  return menu;
}
