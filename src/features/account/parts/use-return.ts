import { useEffect, useEffectEvent } from 'react';

/** While the user may be `away` in another tab, calls `onReturn` each time this one is shown again. */
export function useReturn(away: boolean, onReturn: () => void): void {
  const noticeReturn = useEffectEvent(() => {
    if (!document.hidden) onReturn();
  });

  useEffect(() => {
    if (!away) return undefined;
    document.addEventListener('visibilitychange', noticeReturn);
    return () => document.removeEventListener('visibilitychange', noticeReturn);
  }, [away]);
}
