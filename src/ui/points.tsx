import type { ReactNode } from 'react';
import styles from './points.module.css';

interface Point {
  title: string;
  text: ReactNode;
}

/** A few statements side by side: plain columns, or the index cards with which a writer breaks a story. */
export function Points({ points, look = 'columns' }: { points: readonly Point[]; look?: 'columns' | 'cards' }) {
  return (
    <div className={`${styles.points} ${styles[look]}`}>
      {points.map(({ title, text }) => (
        <div key={title}>
          <h3>{title}</h3>
          <p>{text}</p>
        </div>
      ))}
    </div>
  );
}
