import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { HOUR_MS, MINUTE_MS } from '#core/domain/calendar.ts';
import { STILL_COUNTING } from '#core/domain/launch.ts';
import { meterStore } from '../bench/server/meters.ts';
import { put } from '../server/steps.ts';
import { givenWaitlist, someAddresses } from './steps.ts';

let imported = 0;
const importOld = (world, email) =>
  put(world, 'mailing_list', `old-${++imported}`, {
    email,
    createdAt: new Date(1e12 - imported),
    source: '/',
    params: '',
  });

function sweepInAnHour(world) {
  world.clock.advance(HOUR_MS);
  return world.server.sweep();
}

test('the totals and the pages agree with the whole list, whatever happens in whatever order', async () => {
  const address = fc.constantFrom(...someAddresses(3));
  const action = fc.constantFrom(
    'join',
    'join',
    'shout',
    'remove',
    'delete',
    'unsubscribe',
    'sweep',
    'send',
    'look',
    'import',
  );
  await fc.assert(
    fc.asyncProperty(fc.array(fc.tuple(action, address), { minLength: 10, maxLength: 25 }), async (steps) => {
      const { world, operator, accepted, join, send, sweeps } = await givenWaitlist([]);
      const refusal = (error) => expect(error.message).toMatch(/not on the waitlist|Nobody|count has changed/);
      const actions = {
        join,
        import: (email) => importOld(world, email),
        shout: (email) => join(email.toUpperCase()),
        remove: (email) => world.server.admin.removeFromWaitlist(email).catch(refusal),
        delete: (email) => world.newUser({ email }).call('deleteUserAccount', { confirm: true }),
        async unsubscribe(email) {
          const link = accepted.findLast(({ to, unsubscribeUrl }) => to === email && unsubscribeUrl)?.unsubscribeUrl;
          if (link) await world.server.unsubscribe(new URL(link).searchParams.get('token'));
        },
        sweep: () => sweeps(),
        send: () => send().catch(refusal),
        look: () => operator.call('countWaitlist'),
      };
      for (const [name, email] of steps) await actions[name](email);
      if (steps.some(([name]) => name === 'import')) await sweepInAnHour(world);

      const { items } = await operator.call('exportWaitlist', { reason: 'A copy' });
      const waiting = items.filter(({ status }) => status === 'waiting').length;
      expect(await operator.call('countWaitlist')).toMatchObject({ subscribed: items.length, waiting });
      const listed = (await operator.call('listWaitlist')).items;
      expect(listed.toSorted((a, b) => a.email.localeCompare(b.email))).toEqual(items);
    }),
    { numRuns: 60 },
  );
});

test('an entry that is stored after a later one was read is counted too', async () => {
  const { world, operator } = await givenWaitlist(['ada@example.com']);
  await operator.call('countWaitlist');
  const createdAt = new Date(world.clock.now().getTime() - 1000);
  await put(world, 'mailing_list', 'slow', { email: 'bo@example.com', createdAt, source: '/', params: '' });
  world.clock.advance(5 * MINUTE_MS);
  expect(await operator.call('countWaitlist')).toMatchObject({ waiting: 2 });
});

test('an import with old dates is counted before a sending, which mails no more than was confirmed', async () => {
  const { world, operator, confirmation, send, sweeps, mailed } = await givenWaitlist(['ada@example.com']);
  await sweeps(2);
  const confirmed = await confirmation();
  await importOld(world, 'bo@example.com');
  await expect(operator.call('sendLaunchMail', confirmed)).rejects.toThrow('changed from 1 to 2');
  await send();
  await sweeps(2);
  expect(mailed()).toEqual(['ada@example.com', 'bo@example.com']);
});

test('joins and removals do not make the sweep read the list again', async () => {
  const { world, join, sweeps } = await givenWaitlist(someAddresses(250));
  await sweeps(2);
  await join('ada@example.com');
  await sweeps();
  await world.server.admin.removeFromWaitlist('fan7@example.com');
  expect((await meterStore(world.store)(() => sweepInAnHour(world))).reads).toBeLessThan(250);
});

test('a list that is not all counted says so, and is not sent to until the sweep has counted it', async () => {
  const { operator, send, sweeps } = await givenWaitlist(someAddresses(1100));
  expect(await operator.call('countWaitlist')).toMatchObject({ counting: true });
  await expect(send()).rejects.toThrow(STILL_COUNTING);
  await sweeps();
  expect(await operator.call('countWaitlist')).toMatchObject({ counting: false, waiting: 1100 });
});

test('the list has the plan of the latest join that named one, and the date of the first', async () => {
  const { world, operator } = await givenWaitlist([]);
  const joinedAt = world.clock.now();
  const plans = [];
  for (const params of ['?download=true&os=mac', '?plan=free', '?plan=pro', '?plan==cmd()', '']) {
    const entry = { email: 'ada@example.com', createdAt: world.clock.now(), source: '/coming-soon', params };
    await put(world, 'mailing_list', `entry-${9 - plans.length}`, entry);
    world.clock.advance(2 * MINUTE_MS);
    const { items } = await operator.call('listWaitlist');
    expect(items).toMatchObject([{ joinedAt, params: '?download=true&os=mac' }]);
    expect((await operator.call('exportWaitlist', { reason: 'A copy' })).items).toEqual(items);
    plans.push(items[0].plan);
  }
  expect(plans).toEqual([null, 'free', 'pro', 'pro', 'pro']);
});
