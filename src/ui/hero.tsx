import type { ReactNode } from 'react';
import styles from './hero.module.css';

/** The top of a landing page: its words, and beside them something to look at. */
export function Hero({ picture, children }: { picture: ReactNode; children: ReactNode }) {
  return (
    <div className={styles.hero}>
      <div>{children}</div>
      {picture}
    </div>
  );
}

export function Actions({ note, children }: { note?: string; children: ReactNode }) {
  return (
    <div className={styles.actions}>
      {children}
      {note && <p>{note}</p>}
    </div>
  );
}
