import { useEffect, useState } from 'react';
import { isDevelopmentInDisguise } from '#core/domain/hosts.ts';
import { useWaitlistMode } from '../features/waitlist/use-waitlist-mode.ts';
import { settings } from '../settings.ts';
import styles from './announcements.module.css';
import { landing } from './project.ts';
import { storedValue } from './storage.ts';
import { useHydrated } from './use-hydrated.ts';

const TOAST_MS = 5000;
const toastShown = storedValue('sessionStorage', 'unreleased-toast-shown');

function useUnreleasedToast(): boolean {
  const unreleased = useWaitlistMode() === false && !settings.launched;
  const [visible, setVisible] = useState(false);

  useEffect(() => {
    if (!unreleased || toastShown.get()) return;
    toastShown.set('true');
    setVisible(true);
    setTimeout(() => setVisible(false), TOAST_MS);
  }, [unreleased]);

  return visible;
}

/** They float over the page, so that their arrival moves nothing. */
export function Announcements() {
  const toast = useUnreleasedToast();
  const banner = useHydrated() && isDevelopmentInDisguise(landing, settings);
  return (
    <div className={styles.announcements} aria-live="polite">
      {toast && <p className={styles.toast}>You have access to unreleased functionality</p>}
      {banner && <p className={styles.banner}>Development project: accounts and payments here are for testing.</p>}
    </div>
  );
}
