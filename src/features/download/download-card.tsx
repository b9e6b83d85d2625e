import type { ReactNode } from 'react';
import { Sheet, type Tint } from '#src/ui/sheet.tsx';
import styles from './download-card.module.css';

interface DownloadCardProps {
  name: string;
  requirements: readonly string[];
  tint?: Tint;
  children: ReactNode;
}

export function DownloadCard({ name, requirements, tint, children }: DownloadCardProps) {
  return (
    <Sheet tint={tint} className={styles.card}>
      <h2>{name}</h2>
      <h3>Minimum requirements</h3>
      <ul>
        {requirements.map((requirement) => (
          <li key={requirement}>{requirement}</li>
        ))}
      </ul>
      {children}
    </Sheet>
  );
}

export function Footnote({ children }: { children: ReactNode }) {
  return <p className={styles.footnote}>{children}</p>;
}
