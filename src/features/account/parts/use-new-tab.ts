import { useState } from 'react';
import { useAction } from '#src/hooks/use-action.ts';
import { useReturn } from './use-return.ts';

function openWaitingTab(): Window | null {
  const tab = window.open('', '_blank');
  if (!tab) return null;
  tab.opener = null;
  tab.document.title = 'Opening…';
  tab.document.documentElement.style.colorScheme = getComputedStyle(document.documentElement).colorScheme;
  tab.document.body.textContent = 'Opening…';
  return tab;
}

/**
 * Shows one of the payment provider's pages in a new tab. The tab opens during the click, before its address is
 * known, because popup blockers stop a later one. Offer `url` as a link in case it was stopped all the same.
 * If `fetchUrl` resolves to `null`, the tab closes again.
 */
export function useNewTab(fetchUrl: () => Promise<string | null>, onReturn?: () => void) {
  const [url, setUrl] = useState<string | null>(null);

  const { run, busy, error } = useAction(async () => {
    setUrl(null);
    const tab = openWaitingTab();
    try {
      const fetched = await fetchUrl();
      if (fetched === null) tab?.close();
      else if (tab && !tab.closed) tab.location.replace(fetched);
      setUrl(fetched);
    } catch (failure) {
      tab?.close();
      throw failure;
    }
  });

  useReturn(url !== null, () => {
    setUrl(null);
    onReturn?.();
  });

  return { open: () => run(), busy, error, url };
}
