import type { ReactNode } from 'react';
import styles from './sheet.module.css';

export type Tint = 'blue' | 'pink' | 'yellow' | 'green' | 'goldenrod';

interface SheetProps {
  tint?: Tint;
  className?: string;
  children: ReactNode;
}

/** A card of white paper, or of a revision colour. */
export function Sheet({ tint, className = '', children }: SheetProps) {
  return (
    <div className={`${styles.sheet} ${className}`} style={tint && { background: `var(--${tint})` }}>
      {children}
    </div>
  );
}
