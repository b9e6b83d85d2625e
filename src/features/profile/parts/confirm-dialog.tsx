import { type ReactNode, useId, useLayoutEffect, useRef } from 'react';
import classes from './parts.module.css';

interface ConfirmDialogProps {
  title: string;
  /** Escape was pressed. */
  onClose: () => void;
  children: ReactNode;
}

/** A modal dialog, open for as long as it is rendered. Its first control gets the focus, so put the safe one first. */
export function ConfirmDialog({ title, onClose, children }: ConfirmDialogProps) {
  const titleId = useId();
  const ref = useRef<HTMLDialogElement>(null);

  // Closing before React removes the element is what returns the focus to the button that opened it.
  useLayoutEffect(() => {
    const dialog = ref.current;
    dialog?.showModal();
    return () => dialog?.close();
  }, []);

  return (
    <dialog ref={ref} aria-labelledby={titleId} className={classes.dialog} onCancel={onClose}>
      <div className={classes.panel}>
        <h2 id={titleId}>{title}</h2>
        {children}
      </div>
    </dialog>
  );
}
