import { afterEach, describe, vi } from 'vitest';
import { createBrowserDownloads } from '#adapters/browser/downloads.ts';
import { downloadContract } from './download-contract.ts';

afterEach(() => vi.unstubAllGlobals());

describe('downloads in a browser', () => {
  downloadContract((base) => {
    const requested = [];
    vi.stubGlobal('location', { assign: (address) => requested.push(address) });
    return { downloads: createBrowserDownloads(base), requested };
  });
});
