import { buyPro, openBeside, serve, signIn } from './local.ts';
import { meterStore, recordPaymentCalls } from './meters.ts';
import type { Trial } from './trial.ts';

export const trial: Trial = {
  title: 'One spend by a Pro subscriber, counted at the ports',
  target: 'one transaction, at most 2 reads and 2 writes, no call to the payment provider',
  async run({ folder, cleanUp }) {
    const user = await signIn((await serve(folder, cleanUp)).origin, 'subscriber@example.com');
    await buyPro(user);

    const { store, payments, server } = openBeside(folder, cleanUp);
    const measure = meterStore(store);
    const calls = recordPaymentCalls(payments);
    const caller = { idToken: user.idToken, gatewaySecret: null, origin: null };
    const spend = () => server.dispatch('spendCredit', caller, { requestId: 'the-one' });
    const first = await measure(spend);
    const repeat = await measure(spend);

    const inWords = ({ transactions, reads, writes }) =>
      `${transactions} transaction, ${reads} reads, ${writes} writes`;
    return {
      met: first.transactions === 1 && first.reads <= 2 && first.writes <= 2 && calls.length === 0,
      result: [`${inWords(first)}, ${calls.length} provider calls`, `the same request again: ${inWords(repeat)}`],
    };
  },
};
