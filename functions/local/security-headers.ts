// firebase.json holds the security headers. The local server sends the same, less what only Firebase needs.
import { hash } from 'node:crypto';
import config from '../../firebase.json' with { type: 'json' };

const POLICY = 'content-security-policy';
const HTTPS_ONLY = 'strict-transport-security';

const hostingHeaders = new Headers(config.hosting.headers[0]?.headers.map(({ key, value }) => [key, value]));

export const SECURITY_HEADERS = Object.fromEntries(
  [...hostingHeaders].filter(([name]) => name !== POLICY && name !== HTTPS_ONLY),
);

/** Hosting's policy with no other host than Stripe's. Of inline scripts it allows the page's own, by their hashes. */
export function contentSecurityPolicy(page: string, usesStripe: boolean): string {
  const hashes = [...page.matchAll(/<script>(.*?)<\/script>/gs)].map(
    ([, script = '']) => `'sha256-${hash('sha256', script, 'base64')}'`,
  );
  const localSources = (source: string): string[] => {
    if (source.startsWith("'sha256-")) return hashes;
    if (source.startsWith('https://')) return usesStripe && source.endsWith('.stripe.com') ? [source] : [];
    return [source];
  };
  return (hostingHeaders.get(POLICY) ?? '')
    .split('; ')
    .map((directive) => directive.split(' ').flatMap(localSources).join(' '))
    .join('; ');
}
