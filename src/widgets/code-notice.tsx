import type { ComponentProps, ReactNode } from 'react';
import { Notice } from '#src/ui/notice.tsx';
import styles from './code-notice.module.css';

interface CodeNoticeProps extends Pick<ComponentProps<typeof Notice>, 'tone'> {
  onRemove: () => void;
  children: ReactNode;
}

/** Says how the kept promotion code stands, and lets the visitor remove it. */
export const CodeNotice = ({ tone, onRemove, children }: CodeNoticeProps) => (
  <Notice tone={tone}>
    <div className={styles.row}>
      <p>{children}</p>
      <button type="button" className="link-button" onClick={onRemove}>
        Remove the code
      </button>
    </div>
  </Notice>
);
