// A process of its own: takes the functions' mail at SMTP_URL, and lists it as JSON at MAILBOX_URL.
import { createServer } from 'node:http';
import { startSmtpServer } from './smtp-server.ts';

const portOf = (url = '') => Number(new URL(url).port);

const { received } = await startSmtpServer({ port: portOf(process.env.SMTP_URL) });

createServer((_request, response) => {
  const mails = received.map(({ recipients: [to], subject, text }) => ({ to, subject, text }));
  response.setHeader('content-type', 'application/json').end(JSON.stringify(mails, null, 2));
}).listen(portOf(process.env.MAILBOX_URL), '127.0.0.1', () => console.log(`Mail is at ${process.env.MAILBOX_URL}`));
