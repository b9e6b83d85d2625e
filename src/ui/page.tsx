import type { ReactNode } from 'react';
import styles from './page.module.css';

interface PageProps {
  width?: 'narrow' | 'text' | 'wide';
  children: ReactNode;
}

export function Page({ width = 'wide', children }: PageProps) {
  return (
    <div className={styles.page} data-width={width}>
      {children}
    </div>
  );
}
