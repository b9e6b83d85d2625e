import { bypassToStore, isWaitlistMode } from '#core/domain/waitlist.ts';
import { storedValue } from './storage.ts';

const bypass = storedValue('localStorage', 'waitlist-bypass');

/** Remembers what the query says about the bypass, and tells whether this page view is in waitlist mode. */
export function waitlistApplies(waitlistHost: string | null, search: string): boolean {
  const flag = bypassToStore(search);
  if (flag) bypass.set(flag);
  return isWaitlistMode({ hostname: location.hostname, search, waitlistHost, storedBypass: bypass.get() });
}
