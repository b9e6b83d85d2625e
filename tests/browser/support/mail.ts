import { expect } from '@playwright/test';
import type { ReceivedMail } from './backend.ts';

/** Polls an inbox, which lists its mail newest first, until it holds one with this subject. */
export async function waitForMail(readInbox: () => Promise<Omit<ReceivedMail, 'link'>[]>, subject: RegExp) {
  let inbox = [];
  const subjects = async () => (inbox = await readInbox()).map((mail) => mail.subject);
  await expect.poll(subjects, 'the subjects in the inbox').toContainEqual(expect.stringMatching(subject));
  const mail = inbox.find((each) => subject.test(each.subject));
  return { subject: mail.subject, text: mail.text, link: /https?:\/\/\S+/.exec(mail.text)?.[0] ?? '' };
}
