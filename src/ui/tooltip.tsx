import { useEffect, useId, useState, type ReactNode } from 'react';
import styles from './tooltip.module.css';

interface TooltipProps {
  label: string | null;
  /** The control, given the id for its `aria-describedby`. */
  children: (describedBy: string | undefined) => ReactNode;
}

/** Shows beside its control on hover and focus, until Escape. Mantine's would add 19 kB to the account area. */
export function Tooltip({ label, children }: TooltipProps) {
  const id = useId();
  const [dismissed, setDismissed] = useState(false);
  const restore = () => setDismissed(false);

  useEffect(() => {
    if (!label) return undefined;
    const dismiss = ({ key }: KeyboardEvent) => key === 'Escape' && setDismissed(true);
    addEventListener('keydown', dismiss);
    return () => removeEventListener('keydown', dismiss);
  }, [label]);

  return (
    <span className={styles.anchor} onPointerEnter={restore} onFocus={restore}>
      {children(label ? id : undefined)}
      {label && (
        <span id={id} role="tooltip" className={styles.tooltip} hidden={dismissed}>
          {label}
        </span>
      )}
    </span>
  );
}
