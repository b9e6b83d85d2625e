import { hash } from 'node:crypto';
import { AppError, messageOf } from '#ports/errors.ts';
import type { MailPort } from '#ports/server/mail.ts';

export interface SmtpSettings {
  /** `smtps://user:password@host:465`, or `smtp://user:password@host:587` for STARTTLS. */
  url: string;
  /** An address, or `Name <address>`. */
  from: string;
  /** How long the server may stay silent at any step. */
  timeoutMs?: number;
}

const LOOPBACK = ['localhost', '127.0.0.1', '::1'];

function parseServer(text: string) {
  const url = URL.parse(text);
  try {
    if (!url?.hostname || !['smtp:', 'smtps:'].includes(url.protocol) || url.pathname.length > 1) throw new URIError();
    const host = url.hostname.replaceAll(/^\[|\]$/g, '');
    const secure = url.protocol === 'smtps:';
    const [user, pass] = [decodeURIComponent(url.username), decodeURIComponent(url.password)];
    return {
      host,
      port: Number(url.port || (secure ? 465 : 587)),
      secure,
      auth: user ? { user, pass } : undefined,
      // A password never crosses a network in the clear.
      requireTLS: Boolean(user) && !LOOPBACK.includes(host),
    };
  } catch {
    throw new AppError(
      'invalid-argument',
      'SMTP_URL must look like smtps://user:password@host:465, with special characters percent-encoded.',
    );
  }
}

function senderDomain(from: string): string {
  const domain = /^(?:[^<>\r\n]*<[^\s<>@]+@([^\s<>@]+)>|[^\s<>@]+@([^\s<>@]+))$/.exec(from)?.slice(1).find(Boolean);
  if (!domain) throw new AppError('invalid-argument', 'MAIL_FROM must be an address, or Name <address>.');
  return domain;
}

/** Some servers quote the refused login back, as it was sent or in base64. */
function withoutPassword(message: string, auth: { user: string; pass: string } | undefined): string {
  if (!auth?.pass) return message;
  const encoded = [`\0${auth.user}\0${auth.pass}`, auth.pass].map((text) => Buffer.from(text).toString('base64'));
  return [...encoded, auth.pass].reduce((rest, secret) => rest.replaceAll(secret, '***'), message);
}

export function createSmtpMail({ url, from, timeoutMs = 10_000 }: SmtpSettings): MailPort {
  const server = parseServer(url);
  const domain = senderDomain(from.trim());
  const timeouts = { dnsTimeout: timeoutMs, connectionTimeout: timeoutMs, greetingTimeout: timeoutMs };

  return {
    async send({ id, to, subject, text }) {
      // Loaded here, so that a function which sends no mail does not pay for it on a cold start.
      const { createTransport } = await import('nodemailer');
      try {
        await createTransport({ ...server, ...timeouts, socketTimeout: timeoutMs }).sendMail({
          from,
          // As an object it is one address. A string would be read as a list.
          to: { name: '', address: to },
          subject,
          text,
          messageId: `<${hash('sha256', id).slice(0, 32)}@${domain}>`,
          headers: { 'Auto-Submitted': 'auto-generated' },
        });
      } catch (error) {
        throw new AppError('unavailable', `The mail was not sent: ${withoutPassword(messageOf(error), server.auth)}`);
      }
    },
  };
}
