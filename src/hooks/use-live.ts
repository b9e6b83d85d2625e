import { useCallback, useEffect, useRef, useState } from 'react';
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

  // After a failure, try again as soon as the browser is back online.
  useEffect(() => {
    if (!error) return undefined;
    window.addEventListener('online', retry);
    return () => window.removeEventListener('online', retry);
  }, [error, retry]);

  return { value, error, retry };
}

/** As `useLive`, for one answer. An answer to an earlier `load` is dropped. */
export function useFetched<T>(load: () => Promise<T>, restartOn?: unknown): Live<T> {
  // In development React starts each effect twice. Both share one request, since a mailed link works only once.
  const pending = useRef<{ load: unknown; restartOn: unknown; answer: Promise<T> }>(null);

  return useLive(
    useCallback(
      (observer: Observer<T>) => {
        if (pending.current?.load !== load || pending.current.restartOn !== restartOn) {
          pending.current = { load, restartOn, answer: load() };
        }
        let wanted = true;
        pending.current.answer
          .finally(() => {
            if (wanted) pending.current = null;
          })
          .then(
            (value) => wanted && observer.next(value),
            (error: Error) => wanted && observer.error(error),
          );
        return () => {
          wanted = false;
        };
      },
      [load, restartOn],
    ),
  );
}
