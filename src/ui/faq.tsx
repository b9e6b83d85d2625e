import type { ReactNode } from 'react';
import styles from './faq.module.css';

export interface FaqEntry {
  question: string;
  answer: ReactNode;
}

export function Faq({ entries }: { entries: readonly FaqEntry[] }) {
  return (
    <div className={styles.faq}>
      {entries.map(({ question, answer }) => (
        <details key={question}>
          <summary>{question}</summary>
          <div>{answer}</div>
        </details>
      ))}
    </div>
  );
}
