import { ContainerModule } from 'inversify';
import { tokens } from '../tokens.ts';
import { createSmtpMail, type SmtpSettings } from './smtp-mail.ts';

export const smtpModule = (settings: SmtpSettings) =>
  new ContainerModule(({ bind }) => {
    bind(tokens.mail)
      .toResolvedValue(() => createSmtpMail(settings))
      .inSingletonScope();
  });
