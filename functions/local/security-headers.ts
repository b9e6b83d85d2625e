import { hash } from 'node:crypto';

const STRIPE_FRAMES =
  'https://js.stripe.com https://*.js.stripe.com https://checkout.stripe.com https://hooks.stripe.com';

export const SECURITY_HEADERS = {
  'x-content-type-options': 'nosniff',
  'referrer-policy': 'strict-origin-when-cross-origin',
  'cross-origin-opener-policy': 'same-origin-allow-popups',
  'permissions-policy': 'camera=(), geolocation=(), microphone=()',
};

/** Hosting's policy, less what only Firebase needs. Of inline scripts it allows the page's own, by their hashes. */
export function contentSecurityPolicy(page: string, usesStripe: boolean): string {
  const hashes = [...page.matchAll(/<script>(.*?)<\/script>/gs)].map(
    ([, script = '']) => `'sha256-${hash('sha256', script, 'base64')}'`,
  );
  const stripe = (sources: string) => (usesStripe ? [sources] : []);
  const policy = {
    'default-src': ["'self'"],
    'script-src': [
      "'self'",
      ...hashes,
      ...stripe('https://js.stripe.com https://*.js.stripe.com https://checkout.stripe.com'),
    ],
    'style-src': ["'self'", "'unsafe-inline'"],
    'img-src': ["'self'", 'data:', ...stripe('https://*.stripe.com')],
    'connect-src': ["'self'", ...stripe('https://api.stripe.com https://checkout.stripe.com')],
    'frame-src': ["'self'", ...stripe(STRIPE_FRAMES)],
    'object-src': ["'none'"],
    'base-uri': ["'none'"],
    'form-action': ["'self'"],
    'frame-ancestors': ["'none'"],
  };
  return Object.entries(policy)
    .map(([directive, sources]) => `${directive} ${sources.join(' ')}`)
    .join('; ');
}
