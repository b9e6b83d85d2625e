import { storedValue } from '#src/hooks/storage.ts';

export type ColorScheme = 'light' | 'dark';

export const SYSTEM_IS_DARK = '(prefers-color-scheme: dark)';
export const themePreference = storedValue('localStorage', 'theme');

export function currentScheme(): ColorScheme {
  const stored = themePreference.get();
  if (stored === 'light' || stored === 'dark') return stored;
  return matchMedia(SYSTEM_IS_DARK).matches ? 'dark' : 'light';
}

/** The attribute that Mantine reads. `tokens.css` picks its colors by the same one. */
export function applyScheme(): void {
  document.documentElement.dataset.mantineColorScheme = currentScheme();
}
