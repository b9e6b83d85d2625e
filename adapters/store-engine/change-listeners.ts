import type { ChangeFeedPort } from '#ports/server/store.ts';

/** The listeners of a change feed, by the path of a document or a collection. */
export function changeListeners() {
  const byPath = new Map<string, Set<() => void>>();

  const feed: ChangeFeedPort = {
    onChange(path, listener) {
      const listeners = byPath.get(path) ?? new Set();
      const entry = () => listener();
      byPath.set(path, listeners.add(entry));
      return () => {
        if (listeners.delete(entry) && listeners.size === 0) byPath.delete(path);
      };
    },
  };

  // Listeners run after the commit has returned, so that none can make it fail or start another inside it.
  const notify = (paths: Iterable<string>) => {
    for (const path of paths) byPath.get(path)?.forEach((listener) => queueMicrotask(listener));
  };

  return {
    feed,
    notifyOf: (writes: { collection: string; id: string }[]) => {
      if (byPath.size > 0) notify(new Set(writes.flatMap(({ collection, id }) => [collection, `${collection}/${id}`])));
    },
    notifyAll: () => notify(byPath.keys()),
  };
}
