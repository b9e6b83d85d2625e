import { describe, expect, test } from 'vitest';

const BASE = 'https://downloads.fadein.test/latest';

/** `open(base)` gives a `DownloadPort`, and the list of addresses that it has requested. */
export function downloadContract(open) {
  describe.for([
    ['mac-arm64', `${BASE}/mac/arm64`],
    ['mac-x64', `${BASE}/mac/x64`],
    ['windows', `${BASE}/win`],
    ['linux-x64', `${BASE}/linux`],
    ['linux-arm64', `${BASE}/linux/arm64`],
  ])('%s', ([build, address]) => {
    test('has a link, and asking for it downloads nothing', () => {
      const { downloads, requested } = open(BASE);
      expect(downloads.linkTo(build)).toBe(address);
      expect(requested).toEqual([]);
    });

    test('is requested once when started', () => {
      const { downloads, requested } = open(BASE);
      downloads.start(build);
      expect(requested).toEqual([address]);
    });
  });
}
