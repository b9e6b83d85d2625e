import { buffer } from 'node:stream/consumers';
import PostalMime, { type Email } from 'postal-mime';
import { SMTPServer, type SMTPServerOptions } from 'smtp-server';
import { listen } from '../listen.ts';

/** A real SMTP server on loopback. Each mail is kept as a mail client would read it. */
export async function startSmtpServer({ port = 0, ...options }: SMTPServerOptions & { port?: number } = {}) {
  const received: (Email & { recipients: string[] })[] = [];
  const server = new SMTPServer({
    authOptional: true,
    allowInsecureAuth: true,
    disableReverseLookup: true,
    disabledCommands: ['STARTTLS'],
    closeTimeout: 1,
    onData(stream, { envelope }, answer) {
      const recipients = envelope.rcptTo.map(({ address }) => address);
      buffer(stream)
        .then(async (raw) => received.push({ ...(await PostalMime.parse(raw)), recipients }))
        .then(() => answer(), answer);
    },
    ...options,
  });
  return {
    received,
    address: await listen(server.server, port),
    stop: () => new Promise<void>((resolve) => server.close(resolve)),
  };
}
