import { useEffect, useRef, useState } from 'react';
import { useAction } from './use-action.ts';

/** Runs an action once, as the component appears, and keeps its result. A `key` on the component runs it anew. */
export function useResult<T>(perform: () => Promise<T>) {
  const [result, setResult] = useState<T>();
  const action = useAction(async () => setResult(await perform()));
  const started = useRef(false);
  useEffect(() => {
    if (!started.current) action.run();
    started.current = true;
  });
  return { result, done: action.done, error: action.error, retry: () => action.run() };
}
