import { useMemo } from 'react';
import { useLocation } from 'react-router-dom';
import { settings } from '#src/settings.ts';
import { useHydrated } from './use-hydrated.ts';
import { waitlistApplies } from './waitlist-applies.ts';

const WAITLIST_HOST = settings.launched ? null : settings.production.host;

/** `null` in prerendered HTML, which every host and visitor share. */
export function useWaitlistMode(): boolean | null {
  const { search } = useLocation();
  const hydrated = useHydrated();
  return useMemo(() => (hydrated ? waitlistApplies(WAITLIST_HOST, search) : null), [hydrated, search]);
}
