import { afterAll, describe, expect, test, vi } from 'vitest';
import { CALLABLE_NAMES } from '#ports/callables.ts';
import { approveAs, example, PAGE, testSharedExamples } from './examples.ts';
import { startLocalSite } from './local-site.ts';

const site = await startLocalSite();
afterAll(site.stop);
vi.stubEnv('FUNCTIONS_URL', `${site.origin}/api`);
vi.stubEnv('GATEWAY_SECRET', site.gatewaySecret);

describe('docs/desktop.md on the local backend', () => {
  testSharedExamples(site);

  test('a hand-off gives a session that can be renewed', async () => {
    const [{ signIn }, { call }] = await Promise.all([example('hand-off-local.mjs'), example('call.mjs')]);
    const writer = await site.newWriter();
    const approval = Promise.withResolvers();
    const show = (link, code) => approval.resolve(approveAs(writer, link, code));

    const [{ refreshToken }] = await Promise.all([signIn({ site: site.origin, show }), approval.promise]);
    expect(await call('auth/refresh', { refreshToken })).toMatchObject({ user: { uid: writer.uid } });
  });

  test('every function has its row', () => {
    expect(CALLABLE_NAMES.filter((name) => !PAGE.includes(`\n| \`${name}\``))).toEqual([]);
  });
});
