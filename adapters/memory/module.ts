import { ContainerModule } from 'inversify';
import { token, tokens } from '#adapters/tokens.ts';
import type { MailPort } from '#ports/server/mail.ts';
import type { ServerConfig } from '#ports/server/server-ports.ts';
import type { ShelvesPort } from '#ports/server/shelf.ts';
import type { ClockPort, IdsPort } from '#ports/server/system.ts';
import { userDirectory, type Directory } from './identity/directory.ts';
import { memoryIdentity } from './identity/identity.ts';
import { PASSWORD_COST } from './identity/passwords.ts';
import { signInService } from './identity/sign-in-service.ts';
import { mailbox, type Mailbox } from './mailbox.ts';
import { memoryShelves } from './shelves.ts';
import { memoryStore } from './store.ts';

/** What the in-memory adapters offer a composition root beyond their ports. */
export const memoryTokens = {
  directory: token<Directory>('directory'),
  signIn: token<ReturnType<typeof signInService>>('signIn'),
  mailbox: token<Mailbox>('mailbox'),
};

export const memoryStorageModule = (store = memoryStore()) =>
  new ContainerModule(({ bind }) => {
    bind(tokens.store).toConstantValue(store);
    bind(tokens.changeFeed).toConstantValue(store);
    bind(tokens.shelves).toConstantValue(memoryShelves());
  });

export const mailboxModule = new ContainerModule(({ bind }) => {
  bind(memoryTokens.mailbox).toResolvedValue(mailbox, [tokens.shelves, tokens.clock]).inSingletonScope();
  bind(tokens.mail).toService(memoryTokens.mailbox);
});

export const memoryIdentityModule = (passwordCost = PASSWORD_COST) =>
  new ContainerModule(({ bind }) => {
    bind(memoryTokens.directory)
      .toResolvedValue(userDirectory, [tokens.shelves, tokens.clock, tokens.ids])
      .inSingletonScope();
    bind(tokens.identity).toResolvedValue(memoryIdentity, [memoryTokens.directory]).inSingletonScope();
    bind(memoryTokens.signIn)
      .toResolvedValue(
        (
          directory: Directory,
          shelves: ShelvesPort,
          mail: MailPort,
          clock: ClockPort,
          ids: IdsPort,
          config: ServerConfig,
        ) => signInService({ directory, shelves, mail, clock, ids, config }, passwordCost),
        [memoryTokens.directory, tokens.shelves, tokens.mail, tokens.clock, tokens.ids, tokens.config],
      )
      .inSingletonScope();
  });
