import { createContext, use } from 'react';
import type { DownloadUseCases } from '#core/client/downloads.ts';

export const DownloadsContext = createContext<DownloadUseCases | null>(null);

/** The download use cases. Unlike the others, they are there on prerendered pages too. */
export function useDownloads(): DownloadUseCases {
  const downloads = use(DownloadsContext);
  if (!downloads) throw new Error('This page must be rendered inside <DownloadsContext>.');
  return downloads;
}
