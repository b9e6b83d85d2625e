import { ContainerModule } from 'inversify';
import { AppError, messageOf } from '#ports/errors.ts';
import { tokens } from '../tokens.ts';
import { createSmtpMail, type SmtpSettings } from './smtp-mail.ts';

function connect(settings: SmtpSettings) {
  try {
    return createSmtpMail(settings);
  } catch (error) {
    // `invalid-argument` from a send would blame the recipient, and the mail would not be tried again.
    throw new AppError('unavailable', messageOf(error));
  }
}

/** The settings are read when a mail is sent, so that wrong ones hold up mail and nothing else. */
export const smtpModule = (settings: SmtpSettings) =>
  new ContainerModule(({ bind }) => {
    bind(tokens.mail).toConstantValue({ send: async (mail) => connect(settings).send(mail) });
  });
