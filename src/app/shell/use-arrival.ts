import { useEffect, useRef, type RefObject } from 'react';
import { NavigationType, useLocation, useNavigationType } from 'react-router-dom';

/** Does after a navigation what a browser does after a load: starts the reader at the top, or at the fragment. */
export function useArrival(main: RefObject<HTMLElement | null>): void {
  const location = useLocation();
  const navigationType = useNavigationType();
  const previous = useRef(location);

  useEffect(() => {
    const from = previous.current;
    previous.current = location;
    if (from === location) return;
    const fragment = document.getElementById(location.hash.slice(1));
    // A change of the query alone is not a new page.
    if (from.pathname === location.pathname && from.search !== location.search && !fragment) return;

    if (fragment && fragment.tabIndex < 0) fragment.setAttribute('tabindex', '-1');
    (fragment ?? main.current)?.focus({ preventScroll: true });
    // Going back, the browser restores the position by itself.
    if (navigationType === NavigationType.Pop) return;
    if (fragment) fragment.scrollIntoView();
    else scrollTo(0, 0);
  }, [location, navigationType, main]);
}
