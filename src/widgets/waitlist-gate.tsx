import type { ReactNode } from 'react';
import { settings } from '#src/settings.ts';
import { ButtonLink, type ButtonLook } from '#src/ui/button.tsx';
import { useWaitlistMode } from '#src/hooks/use-waitlist-mode.ts';
import styles from './waitlist-gate.module.css';

interface WaitlistGateProps extends ButtonLook {
  waitlistPath: string;
  children: ReactNode;
}

/**
 * Shows "Join Waitlist" in place of its children in waitlist mode.
 * Prerendered HTML holds both, and an attribute that is set before the first paint picks one.
 */
export function WaitlistGate({ waitlistPath, children, ...look }: WaitlistGateProps) {
  const waitlist = useWaitlistMode();
  if (settings.launched) return children;
  const undecided = waitlist === null;
  return (
    <>
      {waitlist !== true && <div className={undecided ? styles.unlessWaitlist : styles.shown}>{children}</div>}
      {waitlist !== false && (
        <div className={undecided ? styles.ifWaitlist : styles.shown}>
          <ButtonLink to={waitlistPath} {...look}>
            Join Waitlist
          </ButtonLink>
        </div>
      )}
    </>
  );
}
