import { lazy, useState, type ComponentType } from 'react';

export interface OnDemand {
  /** The module's file name, by which the build finds its CSS and its scripts. */
  chunk: string;
  preload: () => Promise<unknown>;
  Component: ComponentType;
}

/** Like `lazy`, but once preloaded it renders without suspending, so hydration never blanks a prerendered page. */
export function onDemand(chunk: string, load: () => Promise<{ default: ComponentType }>): OnDemand {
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
  return { chunk, preload, Component };
}
