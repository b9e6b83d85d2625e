import type { ReactNode } from 'react';
import type { ScriptElement } from '#core/domain/fountain/elements.ts';
import { ElementView } from './element-view.tsx';
import classes from './script-page.module.css';

interface ScriptPageProps {
  elements: readonly ScriptElement[];
  className?: string;
}

/** A sheet of screenplay, as wide as its parent up to the size of a real page. */
export function ScriptPage({ elements, className }: ScriptPageProps) {
  return (
    <ScriptSheet className={className}>
      {elements.map((element, index) => (
        <ElementView key={index} element={element} />
      ))}
    </ScriptSheet>
  );
}

export function ScriptSheet({ className = '', children }: { className?: string; children: ReactNode }) {
  return (
    <div className={`${classes.sheet} ${className}`} translate="no">
      <div className={classes.text}>{children}</div>
    </div>
  );
}
