import { useCallback, useEffect, useState } from 'react';
import type { Observer, Unsubscribe } from '#ports/client/observer.ts';

export interface Live<T> {
  /** Missing until the first answer. It outlasts a later error, so that nothing the user is reading vanishes. */
  value: T | undefined;
  error: Error | null;
  retry: () => void;
}

/** Follows `watch`, and starts again whenever that function or `restartOn` changes. */
export function useLive<T>(watch: (observer: Observer<T>) => Unsubscribe, restartOn?: unknown): Live<T> {
  const [value, setValue] = useState<T>();
  const [error, setError] = useState<Error | null>(null);
  const [attempt, setAttempt] = useState(0);

  useEffect(
    () =>
      watch({
        next(latest) {
          setValue(latest);
          setError(null);
        },
        error: setError,
      }),
    [watch, restartOn, attempt],
  );

  const retry = useCallback(() => {
    setError(null);
    setAttempt((count) => count + 1);
  }, []);

  // Back on the network is the likeliest moment for a second try to work.
  useEffect(() => {
    if (!error) return undefined;
    window.addEventListener('online', retry);
    return () => window.removeEventListener('online', retry);
  }, [error, retry]);

  return { value, error, retry };
}

/** As `useLive`, for one answer. An answer to an earlier `load` is dropped. */
export const useFetched = <T>(load: () => Promise<T>, restartOn?: unknown): Live<T> =>
  useLive(
    useCallback(
      (observer: Observer<T>) => {
        let wanted = true;
        load().then(
          (value) => wanted && observer.next(value),
          (error: Error) => wanted && observer.error(error),
        );
        return () => {
          wanted = false;
        };
      },
      [load],
    ),
    restartOn,
  );
