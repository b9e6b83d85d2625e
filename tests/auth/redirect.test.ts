import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { destinationAfterSignIn, signInLink } from '#core/domain/redirect.ts';

const ORIGIN = 'https://coldopen.example';
const destination = (query) => destinationAfterSignIn(`?${new URLSearchParams(query)}`, ORIGIN);

describe('where sign-in leads', () => {
  test.each([
    '//elsewhere.example',
    '@elsewhere.example',
    '.elsewhere.example',
    'https://elsewhere.example/profile',
    `${ORIGIN}.elsewhere.example/`,
    `${ORIGIN}@elsewhere.example/`,
    `${ORIGIN}//elsewhere.example`,
    'http://coldopen.example/profile',
    '/\\elsewhere.example',
    '/\t/elsewhere.example',
    '/.//elsewhere.example',
    '/profile/..//elsewhere.example',
    'javascript:alert(1)',
    `blob:${ORIGIN}/x`,
    '//',
    '',
  ])('redirect=%j goes home', (redirect) => {
    expect(destination({ redirect })).toBe('/');
  });

  test('a path on this origin is followed, with its query', () => {
    expect(destination({ redirect: '/profile/billing?x=1' })).toBe('/profile/billing?x=1');
    expect(destination({ redirect: `${ORIGIN}/pricing#faq` })).toBe('/pricing#faq');
  });

  test('with no redirect it is the home page, or the hand-off page if a desktop is waiting', () => {
    expect(destination({})).toBe('/');
    expect(destination({ sessionId: 'abc', callbackScheme: 'coldopen' })).toBe(
      '/app/auth-success?sessionId=abc&callbackScheme=coldopen',
    );
  });

  const pieces = ['/', '//', '\\', '.', '..', '%2f', '%2e', '\t', '\n', ' ', '@', ':', '?', '#', 'elsewhere.example'];
  const anyRedirect = fc.oneof(
    fc.array(fc.constantFrom(...pieces, ORIGIN, 'https:')).map((parts) => parts.join('')),
    fc.array(fc.constantFrom(...pieces)).map((parts) => `/${parts.join('')}`),
    fc.webUrl({ withQueryParameters: true, withFragments: true }),
    fc.string({ unit: 'binary' }),
  );

  test('no redirect leaves the origin, whether it is resolved or appended', () => {
    fc.assert(
      fc.property(anyRedirect, (redirect) => {
        const path = destination({ redirect });
        expect(new URL(path, ORIGIN).origin).toBe(ORIGIN);
        expect(new URL(ORIGIN + path).origin).toBe(ORIGIN);
      }),
      { numRuns: 3000 },
    );
  });

  test('the desktop’s values survive every redirect', () => {
    const value = fc.string({ minLength: 1 });
    fc.assert(
      fc.property(anyRedirect, value, value, (redirect, sessionId, callbackScheme) => {
        const { searchParams } = new URL(destination({ redirect, sessionId, callbackScheme }), ORIGIN);
        expect(searchParams.getAll('sessionId')).toEqual([sessionId]);
        expect(searchParams.getAll('callbackScheme')).toEqual([callbackScheme]);
      }),
    );
  });

  test('a page that sends a user to sign in gets them back', () => {
    fc.assert(
      fc.property(fc.stringMatching(/^(\/[a-z-]+)+$/), fc.dictionary(fc.string(), fc.string()), (path, query) => {
        const page = new URL(`${path}?${new URLSearchParams(query)}`, ORIGIN);
        const { search } = new URL(signInLink(page.pathname + page.search), ORIGIN);
        expect(destinationAfterSignIn(search, ORIGIN)).toBe(page.pathname + page.search);
      }),
    );
  });
});
