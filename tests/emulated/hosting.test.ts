import { hash } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import './support/services.ts';

const get = (path) => fetch(`${process.env.SITE_ORIGIN}${path}`, { redirect: 'manual' });
const textOf = async (path) => (await get(path)).text();

describe('Hosting', () => {
  test('serves a prerendered page at its clean address', async () => {
    expect(await textOf('/pricing')).toContain('Choose Your Plan');
    expect((await get('/pricing/')).headers.get('location')).toBe('/pricing');
  });

  test.for(['/profile/billing/2025', '/purchase/pro.monthly', '/no/such/page'])(
    'answers %s with the empty shell',
    async (path) => {
      expect(await textOf(path)).toBe(await textOf('/shell'));
      expect((await get(path)).status).toBe(200);
    },
  );

  test.for(['/assets/gone-0123abcd.js', '/social/gone.png'])('does not pass a page off as %s', async (path) => {
    expect((await get(path)).status).toBe(404);
  });

  test('lets assets be kept for good, and has pages checked on every visit', async () => {
    const [asset] = /\/assets\/[\w.-]+\.js/.exec(await textOf('/'));

    expect((await get(asset)).headers.get('cache-control')).toBe('public, max-age=31536000, immutable');
    for (const path of ['/', '/pricing', '/profile/billing/2025']) {
      expect((await get(path)).headers.get('cache-control')).toBe('no-cache');
    }
  });

  test.for(['/', '/app/auth-success', '/no/such/page'])('sends %s with the security headers', async (path) => {
    const response = await get(path);
    const [, inlineScript] = /<script>(.*?)<\/script>/s.exec(await response.text());
    const policy = response.headers.get('content-security-policy');

    expect(policy).toContain(`'sha256-${hash('sha256', inlineScript, 'base64')}'`);
    expect(policy).toContain("frame-ancestors 'none'");
    expect(policy).not.toMatch(/script-src[^;]*unsafe/);
    expect(response.headers.get('cross-origin-opener-policy')).toBe('same-origin-allow-popups');
    expect(response.headers.get('x-content-type-options')).toBe('nosniff');
  });

  test('leaves Firebase’s own sign-in pages without our policy', async () => {
    expect((await get('/__/auth/iframe')).headers.get('content-security-policy') ?? '').not.toContain('sha256');
  });
});
