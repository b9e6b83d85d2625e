import * as v from 'valibot';
import { Nothing, payload } from '../callable-rows.ts';
import { Count } from '../records/account.ts';
import { LAUNCH_LIMITS, LaunchDraft, LaunchMailing, LaunchRecipient } from '../records/launch.ts';
import { Timestamp } from '../timestamp.ts';
import { action, Cursor, pageOf, reading } from './rows.ts';

const tooLong = (part: keyof typeof LAUNCH_LIMITS) => `The ${part} can have ${LAUNCH_LIMITS[part]} characters at most.`;
const Subject = v.pipe(v.string(), v.maxLength(LAUNCH_LIMITS.subject, tooLong('subject')));
const Text = v.pipe(v.string(), v.maxLength(LAUNCH_LIMITS.text, tooLong('text')));

/** A draft may be unfinished. What is sent may not. */
const words = {
  subject: v.pipe(Subject, v.trim(), v.nonEmpty('Write a subject first.')),
  text: v.pipe(Text, v.trim(), v.nonEmpty('Write the mail first.')),
};

/** For an entry that is `invalid`, `email` is whatever was written. */
const Member = v.object({
  email: v.string(),
  joinedAt: Timestamp,
  status: v.union([LaunchRecipient.entries.status, v.literal('invalid')]),
  /** The latest that any of its entries names. */
  plan: v.nullable(v.string()),
  // Of the first visit.
  source: v.string(),
  params: v.string(),
  referrer: v.nullish(v.string()),
});
export type Member = v.InferOutput<typeof Member>;

const exporting = action({}, v.object({ items: v.array(Member) }), { needs: 'fresh-code' });

export const launchCalls = {
  getLaunch: reading(
    Nothing,
    v.object({
      draft: LaunchDraft,
      postalAddress: v.nullable(v.string()),
      mailing: v.nullable(LaunchMailing),
      behindBilling: v.boolean(),
    }),
  ),
  countWaitlist: reading(
    Nothing,
    v.object({ countedAt: Timestamp, subscribed: Count, waiting: Count, invalid: Count, counting: v.boolean() }),
  ),
  listWaitlist: reading(v.nullish(payload({ cursor: Cursor })), pageOf(Member)),
  exportWaitlist: { ...exporting, input: v.nullish(exporting.input, {}) },
  /** No action, though it writes: the page saves as the operator types, and a draft reaches nobody. */
  saveLaunchDraft: reading(
    payload({ subject: Subject, text: Text, revision: Count }),
    v.object({ saved: v.boolean(), draft: LaunchDraft }),
  ),
  sendLaunchTest: action(words, v.object({ to: v.string() })),
  sendLaunchMail: action({ ...words, count: Count, countedAt: Timestamp }, v.null(), { needs: 'fresh-code' }),
  pauseLaunchMail: action({}, v.null()),
  resumeLaunchMail: action({}, v.null()),
};
