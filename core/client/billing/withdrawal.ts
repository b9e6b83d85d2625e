import type { CallableRequest } from '#ports/callables.ts';
import type { ClientPorts } from '#ports/client/client-ports.ts';
import { hasReason } from '#ports/errors.ts';
import type { Choice, Wish } from '#ports/records/statement.ts';
import { failWith, serverMessage } from '../failure.ts';
import { makeSure } from '../lost-answers.ts';

type Ports = Pick<ClientPorts, 'billing' | 'log'>;

/** What can be canceled or withdrawn from: by the signed-in writer, or by whoever has the `code` of a mailed link. */
export const listChoices =
  ({ billing, log }: Ports) =>
  (code: string | null): Promise<{ choices: Choice[]; statedAt?: Date; wish?: Wish }> =>
    (code === null ? billing.call('listWithdrawalChoices', {}) : billing.call('describeStatement', { code })).catch(
      failWith(log, 'Could not load your purchases. Please try again.'),
    );

export const isVoidLink = (error: unknown): boolean => hasReason(error, 'void-link');

export const confirmChoice =
  ({ billing, log }: Ports) =>
  (choiceId: string, code: string | null) =>
    makeSure({
      act: () =>
        code === null
          ? billing.call('confirmWithdrawalChoice', { choiceId })
          : billing.call('confirmStatement', { code, choiceId }),
      whether: 'we have received your statement',
      advice: 'Confirming again is safe.',
    }).catch(failWith(log, 'Could not send your statement. Please try again.', serverMessage));

/** Resolves to the time at which the server received it. */
export const sendStatement =
  ({ billing, log }: Ports) =>
  (statement: CallableRequest<'sendStatement'>) =>
    makeSure({
      act: () => billing.call('sendStatement', statement).then(({ statedAt }) => statedAt),
      whether: 'we have received your statement',
      advice: 'If we have, a mail is on its way.',
    }).catch(failWith(log, 'Could not send your statement. Please try again.', serverMessage));
