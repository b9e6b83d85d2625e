import { mailQueue } from '#ports/collections.ts';
import type { QueuedMail } from '#ports/records/server-documents.ts';
import type { ServerPorts } from '#ports/server/server-ports.ts';
import { addMs, HOUR_MS, MINUTE_MS } from '../../domain/calendar.ts';
import { workThroughDue, type Tally } from '../work-through-due.ts';

type Ports = Pick<ServerPorts, 'store' | 'clock' | 'log' | 'mail' | 'identity'>;

/** With the waits below, about a week of trying. */
const MAX_ATTEMPTS = 35;

const waitMs = (attempts: number) => Math.min(2 ** attempts * MINUTE_MS, 6 * HOUR_MS);

/** Moves the mail's `dueAt` to its next try before sending, so a failure is retried and no other sender takes it. */
const claim = ({ store, clock }: Ports, id: string): Promise<QueuedMail | null> =>
  store.transact(async (transaction) => {
    const mail = await transaction.get(mailQueue, id);
    const now = clock.now();
    if (!mail?.dueAt || mail.dueAt > now) return null;
    const attempts = mail.attempts + 1;
    const dueAt = attempts < MAX_ATTEMPTS ? addMs(now, waitMs(attempts)) : null;
    transaction.set(mailQueue, id, { ...mail, attempts, dueAt });
    return mail;
  });

async function deliver(ports: Ports, id: string): Promise<void> {
  const mail = await claim(ports, id);
  if (!mail) return;
  const to = (await ports.identity.findByUid(mail.uid))?.email;
  if (to) await ports.mail.send({ id, to, subject: mail.subject, text: mail.text });
  await ports.store.transact(async (transaction) => {
    const stored = await transaction.get(mailQueue, id);
    if (stored) transaction.set(mailQueue, id, { ...stored, dueAt: null, sentAt: to ? ports.clock.now() : null });
  });
}

/** The only place that talks to the mail server, so that its outages never reach billing. */
export const deliverMail = (ports: Ports) => (): Promise<Tally> =>
  workThroughDue(ports, { collection: mailQueue, until: ports.clock.now(), budgetMs: MINUTE_MS }, (id) =>
    deliver(ports, id),
  );
