import { bookkeeping, mailQueue } from '#ports/collections.ts';
import { messageOf } from '#ports/errors.ts';
import type { QueuedMail } from '#ports/records/server-documents.ts';
import { isThrowaway } from '#ports/server/identity.ts';
import type { ServerPorts } from '#ports/server/server-ports.ts';
import type { Reader, Transaction } from '#ports/server/store.ts';
import { deliver, type DeliveryPorts } from './deliver-mail.ts';
import { textOf, type Letter } from './letter.ts';

/** A letter to a user. */
export interface Post {
  uid: string;
  /** Names what the letter is about, such as `device-<id>`. A user is told each fact once. */
  fact: string;
  letter: Letter;
  /** A fixed address. Without one, it goes to the address that the user has when it is sent. */
  to?: string;
  /** Keeps no record once it is sent. Only such a letter is queued for an account that is being deleted. */
  discard?: boolean;
  /** Set it unless a payment or the law demands the letter: it is then dropped if its recipient has had too many. */
  optional?: boolean;
  /** By default now. `null` holds the letter back until `releaseMail`. */
  dueAt?: Date | null;
}

type MailKey = Pick<Post, 'uid' | 'fact'>;
type QueuePorts = Pick<ServerPorts, 'clock'>;

const mailId = ({ uid, fact }: MailKey) => `${uid}-${fact}`;

const isHeld = ({ dueAt, attempts }: QueuedMail) => !dueAt && attempts === 0;

/** Every queued mail passes here. Resolves to what is to be stored, or to `null` if the letter must not go. */
async function admit({ clock }: QueuePorts, reader: Reader, post: Post): Promise<QueuedMail | null> {
  const now = clock.now();
  const { uid, letter, to, discard, optional, dueAt = now } = post;
  if (isThrowaway(uid)) return null;
  const known = await reader.get(mailQueue, mailId(post));
  if (known && !isHeld(known)) return null;
  if (!discard && (await reader.get(bookkeeping, uid))?.deletion) return null;
  return {
    uid,
    ...(to ? { to } : {}),
    ...letter,
    text: textOf(letter),
    queuedAt: now,
    dueAt,
    attempts: 0,
    sentAt: null,
    ...(discard ? { discard } : {}),
    ...(optional ? { optional } : {}),
  };
}

/**
 * Queues letters in the transaction that stores their cause. It only reads, since a transaction must read first:
 * call the result among the writes. That returns whether any letter was new.
 */
export async function prepareMail(ports: QueuePorts, transaction: Transaction, ...posts: Post[]) {
  const admitted = await Promise.all(
    posts.map(async (post) => ({ id: mailId(post), mail: await admit(ports, transaction, post) })),
  );
  return (): boolean => {
    for (const { id, mail } of admitted) if (mail) transaction.set(mailQueue, id, mail);
    return admitted.some(({ mail }) => mail);
  };
}

/** `prepareMail` in a transaction of its own. */
export const queueMail = (ports: QueuePorts & Pick<ServerPorts, 'store'>, post: Post): Promise<boolean> =>
  ports.store.transact(async (transaction) => (await prepareMail(ports, transaction, post))());

/** Sends a queued letter without waiting for the sweep. It never throws: after a failure, the sweep tries again. */
export const sendAtOnce = (ports: DeliveryPorts, key: MailKey): Promise<void> =>
  deliver(ports, mailId(key)).catch((error: unknown) => {
    ports.log.error('A mail waits for the sweep', { id: mailId(key), error: messageOf(error) });
  });

/** Makes held letters due. It reads, so call it before the transaction's other writes. */
export async function releaseMail({ clock }: QueuePorts, transaction: Transaction, ...keys: MailKey[]): Promise<void> {
  const stored = await Promise.all(
    keys.map(mailId).map(async (id) => ({ id, mail: await transaction.get(mailQueue, id) })),
  );
  for (const { id, mail } of stored) {
    if (mail && isHeld(mail)) transaction.set(mailQueue, id, { ...mail, dueAt: clock.now() });
  }
}

/** For a letter that is no longer true. Calling the result removes it unless it has been tried, and it can be queued anew. */
export async function prepareRecall(transaction: Transaction, key: MailKey) {
  const mail = await transaction.get(mailQueue, mailId(key));
  return (): void => {
    if (mail?.attempts === 0) transaction.remove(mailQueue, mailId(key));
  };
}
