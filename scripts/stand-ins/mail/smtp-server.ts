import { once } from 'node:events';
import { buffer } from 'node:stream/consumers';
import PostalMime from 'postal-mime';
import { SMTPServer } from 'smtp-server';

/** A real SMTP server on loopback. Each mail is kept as a mail client would read it. */
export async function startSmtpServer({ port = 0, ...options } = {}) {
  const received = [];
  const server = new SMTPServer({
    authOptional: true,
    allowInsecureAuth: true,
    disableReverseLookup: true,
    disabledCommands: ['STARTTLS'],
    closeTimeout: 1,
    async onData(stream, { envelope }, accept) {
      const parsed = await PostalMime.parse(await buffer(stream));
      received.push({ ...parsed, recipients: envelope.rcptTo.map(({ address }) => address) });
      accept();
    },
    ...options,
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');
  return {
    received,
    address: `127.0.0.1:${server.server.address().port}`,
    stop: () => new Promise((resolve) => server.close(resolve)),
  };
}
