/** One address is one account, however it is typed. */
export const normalizeEmail = (typed: string): string => typed.trim().toLowerCase();

const GMAIL_DOMAINS = new Set(['gmail.com', 'googlemail.com']);

/** One spelling for all that reach the same mailbox: without a `+tag`, and at Gmail without dots. */
export function inboxOf(typed: string): string {
  const address = normalizeEmail(typed);
  const at = address.lastIndexOf('@');
  const name = address.slice(0, at).replace(/(?<=.)\+.*/, '');
  const domain = address.slice(at + 1);
  return GMAIL_DOMAINS.has(domain) ? `${name.replaceAll('.', '')}@gmail.com` : `${name}@${domain}`;
}
