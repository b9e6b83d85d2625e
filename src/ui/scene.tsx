import type { ReactNode } from 'react';
import styles from './scene.module.css';

interface SceneProps {
  id?: string;
  number: number;
  slug: string;
  title: string;
  /** Stands beside the title on a wide screen. */
  lead?: ReactNode;
  children?: ReactNode;
}

/** A section of a marketing page, headed as in a shooting script: the slug line between its scene numbers. */
export function Scene({ id, number, slug, title, lead, children }: SceneProps) {
  return (
    <section id={id} className={styles.scene}>
      <p className={styles.slug} aria-hidden="true">
        <span>{number}</span>
        {slug}
        <span>{number}</span>
      </p>
      <div className={styles.opening}>
        <h2>{title}</h2>
        {lead && <div className={styles.lead}>{lead}</div>}
      </div>
      {children && <div className={styles.body}>{children}</div>}
    </section>
  );
}
