import type { ReactNode } from 'react';
import { DOWNLOAD_PATHS, operatingSystemOf } from '#core/domain/platform.ts';
import { waitlistPathForDownload } from '#core/domain/waitlist.ts';
import { useHydrated } from '#src/hooks/use-hydrated.ts';
import { ButtonLink, type ButtonLook } from '#src/ui/button.tsx';
import { WaitlistGate } from './waitlist-gate.tsx';

interface DownloadLinkProps extends ButtonLook {
  waitlistPath?: string;
  children: ReactNode;
}

/** Leads to the download page of the visitor's system. Until scripts run, that is the chooser. */
export function DownloadLink({ waitlistPath, children, ...look }: DownloadLinkProps) {
  const os = useHydrated() ? operatingSystemOf(navigator) : 'unknown';
  return (
    <WaitlistGate waitlistPath={waitlistPath ?? waitlistPathForDownload(os)} {...look}>
      <ButtonLink to={DOWNLOAD_PATHS[os]} {...look}>
        {children}
      </ButtonLink>
    </WaitlistGate>
  );
}
