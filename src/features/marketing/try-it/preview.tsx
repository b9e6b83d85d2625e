import { memo, useLayoutEffect, useMemo, useRef } from 'react';
import type { ScriptElement } from '#core/domain/fountain/elements.ts';
import { ElementView } from '../script/element-view.tsx';
import { ScriptSheet } from '../script/script-page.tsx';
import { splitPassages, type Passage } from './passages.ts';
import classes from './try-it.module.css';

/** A line of the source to bring into view. */
export interface Spot {
  line: number;
  align: 'top' | 'nearest';
}

const MARGIN_PX = 24;

export const Preview = memo(function Preview({ elements, spot }: { elements: ScriptElement[]; spot: Spot }) {
  const passages = useMemo(() => splitPassages(elements), [elements]);
  const pane = useRef<HTMLElement>(null);

  useLayoutEffect(() => {
    if (pane.current) reveal(pane.current, passages, spot);
  }, [passages, spot]);

  return (
    // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- a pane that scrolls must take the keyboard
    <section ref={pane} className={classes.preview} aria-label="Formatted script" tabIndex={0}>
      <ScriptSheet className={classes.sheet}>
        {passages.map((passage) => (
          <PassageView key={passage.key} passage={passage} />
        ))}
        {passages.length === 0 && <p className={classes.hint}>Start with a scene heading, like INT. KITCHEN - DAY</p>}
      </ScriptSheet>
    </section>
  );
});

const PassageView = memo(
  function PassageView({ passage }: { passage: Passage }) {
    return (
      <div className={classes.passage} data-passage>
        {passage.elements.map((element, index) => (
          <ElementView key={index} element={element} />
        ))}
      </div>
    );
  },
  (before, after) => before.passage.signature === after.passage.signature,
);

/** Scrolls the pane alone. `scrollIntoView` would move the page too, and the text box with it. */
function reveal(pane: HTMLElement, passages: Passage[], { line, align }: Spot): void {
  const reached = (element?: ScriptElement) => element !== undefined && element.line <= line;
  const index = passages.findLastIndex(({ elements }) => reached(elements[0]));
  const child = passages[index]?.elements.findLastIndex(reached) ?? 0;
  const target = pane.querySelectorAll('[data-passage]')[index]?.children[child];
  if (!target || line === 0) return pane.scrollTo({ top: 0 });

  const view = pane.getBoundingClientRect();
  const box = target.getBoundingClientRect();
  const toTop = box.top - view.top - MARGIN_PX;
  const toBottom = box.bottom - view.bottom + MARGIN_PX;
  if (align === 'top' || box.bottom < view.top + MARGIN_PX) pane.scrollTop += toTop;
  else if (toBottom > 0 && toTop > 0) pane.scrollTop += Math.min(toTop, toBottom);
}
