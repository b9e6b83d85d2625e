import { DAY_MS } from '#core/domain/calendar.ts';
import { deliver, givenSubscriber, planOf } from '#tests/server/steps.ts';
import { meterStore } from './meters.ts';
import type { Trial } from './trial.ts';

export const trial: Trial = {
  title: 'The work around spending, counted at the store',
  target: 'showing the plan and a sweep with nothing due write nothing',
  async run() {
    const { world, user } = await givenSubscriber();
    await world.server.deliverMail();
    const measure = meterStore(world.store);
    const costs = {
      'showing the plan': await measure(() => planOf(user)),
      'a sweep with nothing due': await measure(world.server.sweep),
    };

    world.clock.advance(DAY_MS);
    costs['a sweep with one daily check'] = await measure(world.server.sweep);
    world.clock.advance(31 * DAY_MS);
    const [renewal] = world.sandbox.takeEvents();
    costs['the webhook of a renewal'] = await measure(() => deliver(world, renewal));

    return {
      met: costs['showing the plan'].writes + costs['a sweep with nothing due'].writes === 0,
      result: Object.entries(costs).map(([work, { reads, writes }]) => `${work}: ${reads} reads, ${writes} writes`),
    };
  },
};
