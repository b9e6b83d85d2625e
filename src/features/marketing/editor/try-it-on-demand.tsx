import { useState, type ComponentType } from 'react';
import { useHydrated } from '#src/hooks/use-hydrated.ts';
import { PlainButton } from '#src/ui/button.tsx';
import { Notice } from '#src/ui/notice.tsx';
import { takeFocus } from '#src/ui/take-focus.ts';
import styles from './try-it-on-demand.module.css';
import { TypedAndSet } from './typed-and-set.tsx';

type State = { step: 'closed' | 'loading' | 'failed' } | { step: 'open' | 'resumed'; TryIt: ComponentType };

/** Outlives the page, so that a writer who comes back finds their draft and not the still picture. */
let opened: ComponentType | undefined;

/** A still picture until the writer asks for the real thing, which then loads. */
export function TryItOnDemand() {
  const [state, setState] = useState<State>(opened ? { step: 'resumed', TryIt: opened } : { step: 'closed' });
  const hydrated = useHydrated();

  function open() {
    setState({ step: 'loading' });
    import('../try-it/try-it.tsx').then(
      (module) => {
        opened = module.default;
        setState({ step: 'open', TryIt: opened });
      },
      () => setState({ step: 'failed' }),
    );
  }

  if (state.step === 'resumed') return <state.TryIt />;
  if (state.step === 'open') {
    return (
      <div tabIndex={-1} ref={takeFocus}>
        <state.TryIt />
      </div>
    );
  }
  return (
    <div className={styles.closed}>
      <PlainButton onClick={open} disabled={!hydrated} aria-busy={state.step === 'loading'}>
        Try it in your browser
      </PlainButton>
      <noscript>This needs JavaScript. Here is what it would show.</noscript>
      {state.step === 'failed' && <Notice tone="error">It did not load. Reload the page to try again.</Notice>}
      <TypedAndSet />
    </div>
  );
}
