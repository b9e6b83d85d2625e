import { users } from '#ports/collections.ts';
import type { ServerPorts } from '#ports/server/server-ports.ts';
import type { WriterHandlers } from '../kit/handlers.ts';
import { confirmChoice, fitting } from './confirm.ts';
import { listChoices } from './purchases.ts';
import { requireLink, sendStatement } from './signed-out.ts';

export const forWriters = (ports: ServerPorts) =>
  ({
    listWithdrawalChoices: async ({ uid }) => ({ choices: await listChoices(ports, uid, ports.clock.billingNow()) }),
    async confirmWithdrawalChoice({ uid, email }, { choiceId }) {
      const name = (await ports.store.get(users, uid))?.name ?? '';
      return confirmChoice(ports, { uid, name, email: email ?? '', statedAt: ports.clock.billingNow() }, choiceId);
    },

    sendStatement: sendStatement(ports),
    async describeStatement({ code }) {
      const link = await requireLink(ports, code);
      const choices = await listChoices(ports, link.uid, link.statedAt);
      return { wish: link.wish, statedAt: link.statedAt, choices: fitting(link, choices) };
    },
    confirmStatement: async ({ code, choiceId }) => confirmChoice(ports, await requireLink(ports, code), choiceId),
  }) satisfies Partial<WriterHandlers>;
