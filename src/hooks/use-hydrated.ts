import { useSyncExternalStore } from 'react';

const never = () => () => undefined;

/** False while markup has to match the prerendered HTML, which knows nothing of the query or the device. */
export const useHydrated = (): boolean =>
  useSyncExternalStore(
    never,
    () => true,
    () => false,
  );
