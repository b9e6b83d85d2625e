import { storedValue } from './storage.ts';

const LONGEST_KEPT = 200;

/** In local storage, so that it outlasts sign-up and reaches the tab that a verification link opens. */
const stored = storedValue('localStorage', 'promo-code');

export function keepPromoCode(search: string): void {
  const code = new URLSearchParams(search).get('promo')?.trim();
  if (code) stored.set(code.slice(0, LONGEST_KEPT));
}

/** The code of the last `?promo=` link, which the server has not checked. */
export const keptPromoCode = (): string | null => stored.get();

export const forgetPromoCode = (): void => stored.remove();
