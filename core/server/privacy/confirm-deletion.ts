import { mailQueue } from '#ports/collections.ts';
import type { Identity } from '#ports/server/identity.ts';
import type { ServerPorts } from '#ports/server/server-ports.ts';
import type { Transaction } from '#ports/server/store.ts';
import { paths } from '../../domain/paths.ts';
import { letterToOldAddress } from '../accounts/address-letters.ts';
import { readBookkeeping } from '../accounts/bookkeeping.ts';
import { penFor, type Pen } from '../mail/letter.ts';
import { prepareMail, releaseMail } from '../mail/queue-mail.ts';
import { removeAll } from '../kit/pages.ts';

const CONFIRMATION = 'deleted';
const LAST_CHANGE = 'address-last-old';

const deletionLetter = ({ brand, letter, link }: Pen, addressVerified: boolean) =>
  letter(
    `Your ${brand.suiteName} account has been deleted`,
    'Your profile, your credits and your sign-in are removed. Any subscription has ended, and will not be charged again. The scripts on your computer are not touched.',
    link('The privacy policy lists the few records that we keep', 'Read the privacy policy', paths.privacy),
    addressVerified
      ? `If you did not ask for this, please write to ${brand.supportEmail}.`
      : `This address was never verified. If you had no account, someone else signed up with it, and you need do nothing. If you had one and did not ask for this, please write to ${brand.supportEmail}.`,
  );

/**
 * Stores the mail while the address is still known. It is not due until the deletion has finished. A change of address
 * that came too late to be recorded is told to the old address with it.
 */
export const holdConfirmation = (ports: ServerPorts, { uid, email, emailVerified }: Identity): Promise<void> =>
  ports.store.transact(async (transaction) => {
    const { deletion, address } = await readBookkeeping(transaction, uid);
    // Another run of this deletion may have finished meanwhile, and its mail may have gone.
    if (!email || !deletion || deletion.finishedAt) return;
    const pen = penFor(ports.config);
    const posts = [{ fact: CONFIRMATION, letter: deletionLetter(pen, emailVerified), to: email }];
    if (address && address.email !== email) {
      posts.push({ fact: LAST_CHANGE, letter: letterToOldAddress(pen, null), to: address.email });
    }
    const hold = await prepareMail(
      ports,
      transaction,
      ...posts.map((post) => ({ ...post, uid, dueAt: null, discard: true })),
    );
    hold();
  });

/** Makes the held mail due. It reads, so call it before the transaction's other writes. */
export const releaseConfirmation = (ports: ServerPorts, transaction: Transaction, uid: string) =>
  releaseMail(ports, transaction, { uid, fact: CONFIRMATION }, { uid, fact: LAST_CHANGE });

/** Mail that is discarded once it is sent has still to go out, as this confirmation has. */
export async function forgetMail({ store }: ServerPorts, { uid }: { uid: string }): Promise<void> {
  const mail = (await store.matching(mailQueue, 'uid', uid)).filter(({ data }) => !data.discard);
  await removeAll(store, mailQueue, mail);
}
