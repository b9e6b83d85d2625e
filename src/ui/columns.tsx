import type { ReactNode } from 'react';
import styles from './columns.module.css';

/** Equal columns on a wide screen, a stack on a narrow one. */
export function Columns({ children }: { children: ReactNode }) {
  return <div className={styles.columns}>{children}</div>;
}
