import { lazy, useState, type ComponentType } from 'react';
import type { LoadPage } from './pages.ts';

interface OnDemand {
  load: LoadPage;
  preload: () => Promise<unknown>;
  Component: ComponentType;
}

/** Like `lazy`, but once preloaded it renders without suspending, so hydration never blanks a prerendered page. */
export function onDemand(load: LoadPage): OnDemand {
  let loaded: ComponentType | undefined;
  const preload = async () => {
    const module = await load();
    loaded = module.default;
    return module;
  };
  const Lazy = lazy(preload);

  function Component() {
    const [Page] = useState(() => loaded ?? Lazy);
    return <Page />;
  }
  return { load, preload, Component };
}
