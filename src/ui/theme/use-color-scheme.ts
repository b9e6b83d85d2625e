import { useSyncExternalStore } from 'react';
import { applyScheme, currentScheme, SYSTEM_IS_DARK, themePreference, type ColorScheme } from './color-scheme.ts';

const TOGGLED = 'theme-toggled';

/** The scheme changes with the toggle, with the system, and with the toggle in another tab. */
function subscribe(onChange: () => void): () => void {
  const subscription = new AbortController();
  const { signal } = subscription;
  const update = () => {
    applyScheme();
    onChange();
  };
  addEventListener(TOGGLED, update, { signal });
  addEventListener('storage', update, { signal });
  matchMedia(SYSTEM_IS_DARK).addEventListener('change', update, { signal });
  applyScheme();
  return () => subscription.abort();
}

export const useColorScheme = (): ColorScheme => useSyncExternalStore(subscribe, currentScheme, () => 'light');

export function toggleScheme(): void {
  themePreference.set(currentScheme() === 'dark' ? 'light' : 'dark');
  dispatchEvent(new Event(TOGGLED));
}
