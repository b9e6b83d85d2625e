import type { ReactNode } from 'react';
import styles from './page-heading.module.css';

interface PageHeadingProps {
  /** A scene heading above the title. It is ornament, so a screen reader passes over it. */
  slug?: string;
  title: ReactNode;
  size?: 'small' | 'large';
  /** The lead paragraph. */
  children?: ReactNode;
}

export function PageHeading({ slug, title, size = 'large', children }: PageHeadingProps) {
  return (
    <div className={styles.heading} data-size={size}>
      {slug && (
        <p className={styles.slug} aria-hidden="true">
          {slug}
        </p>
      )}
      <h1>{title}</h1>
      {children && <div className={styles.lead}>{children}</div>}
    </div>
  );
}
