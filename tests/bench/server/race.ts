import { describeAudit, openBeside, serve, signIn } from './local.ts';
import { countOf, tally, times, type Trial } from './trial.ts';

export const trial: Trial = {
  title: '200 parallel spends on 100 credits, local backend',
  target: 'exactly 100 succeed',
  async run({ folder, cleanUp }) {
    const { origin } = await serve(folder, cleanUp);
    const { call } = await signIn(origin, 'racer@example.com');
    const balance = async () => (await call('getUserSubscriptions', {})).creditSummary.totalAvailable;
    const spend = (index) =>
      call('spendCredit', { requestId: `race-${index}` }).then(
        () => 'spent',
        ({ code }) => code,
      );

    const before = await balance();
    const answers = await Promise.all(times(200, spend));
    const after = await balance();
    const audit = await openBeside(folder, cleanUp).server.admin.audit();

    const exact = countOf(answers, 'spent') === 100 && countOf(answers, 'resource-exhausted') === 100;
    return {
      met: exact && before === 100 && after === 0 && audit.mismatches.length === 0,
      result: [`${tally(answers)}; the balance went from ${before} to ${after}`, describeAudit(audit)],
    };
  },
};
