import { ContainerModule } from 'inversify';
import { tokens } from '../tokens.ts';
import { createSmtpMail, type SmtpSettings } from './smtp-mail.ts';

/** The settings are read when a mail is sent, so that wrong ones hold up mail and nothing else. */
export const smtpModule = (settings: SmtpSettings) =>
  new ContainerModule(({ bind }) => {
    bind(tokens.mail).toConstantValue({ send: async (mail) => createSmtpMail(settings).send(mail) });
  });
