import * as v from 'valibot';
import { Timestamp } from '../timestamp.ts';
import { Count } from './account.ts';

/** `troubles/{id}`: one writer's trouble, until its cause goes or an operator dismisses it. Ids sort newest first. */
export const WriterTrouble = v.object({
  uid: v.string(),
  /** The kind of a billing report's item, or `mail-undeliverable`. */
  kind: v.string(),
  text: v.string(),
  since: Timestamp,
});
export type WriterTrouble = v.InferOutput<typeof WriterTrouble>;

/** `failing_calls/{name}-{uid}`: a function's recent failures for one caller. Only a failure writes it. */
export const FailingCall = v.object({
  name: v.string(),
  /** `null` for all the callers who are not known. */
  uid: v.nullable(v.string()),
  error: v.string(),
  count: Count,
  since: Timestamp,
  latestAt: Timestamp,
  /** When it is forgotten. */
  dueAt: Timestamp,
});
export type FailingCall = v.InferOutput<typeof FailingCall>;

/** `health/webhooks`, right to the minute. */
export const WebhookTimes = v.object({
  receivedAt: v.nullable(Timestamp),
  refusedAt: v.nullable(Timestamp),
  /** The first refusal after the last webhook that was received. */
  refusedSince: v.nullable(Timestamp),
});
export type WebhookTimes = v.InferOutput<typeof WebhookTimes>;

/** `health/webhook-watch`: the provider's list of changes, held against the webhooks that came. */
export const WebhookWatch = v.object({
  /** The provider's time of the latest change that has been looked at. */
  readThrough: Timestamp,
  /** Changes so recent that their webhook may be on its way. */
  awaited: v.array(v.object({ customerId: v.string(), changedAt: Timestamp })),
  /** When each of the latest losses was found. */
  lostAt: v.array(Timestamp),
});
export type WebhookWatch = v.InferOutput<typeof WebhookWatch>;

const SweepFailure = v.object({
  /** The job's name. */
  work: v.string(),
  /** The document that failed, or `null` for a whole job. */
  id: v.nullable(v.string()),
  uid: v.nullish(v.string(), null),
  error: v.string(),
  since: Timestamp,
  latestAt: Timestamp,
});
export type SweepFailure = v.InferOutput<typeof SweepFailure>;

/** `health/sweep`: the last sweep that ran to its end. */
export const LastSweep = v.object({
  finishedAt: Timestamp,
  failures: Count,
  /** What has failed lately, oldest first. */
  failing: v.array(SweepFailure),
});
export type LastSweep = v.InferOutput<typeof LastSweep>;

/** `health/alerts`: what the operators have been told of, and what they have dismissed. */
export const Alerts = v.object({
  /** Counts the writes, so that of two sweeps with the same news only one sends it. */
  version: Count,
  toldKinds: v.array(v.string()),
  /** The newest of `troubles`, in order. */
  toldIds: v.array(v.string()),
  /** Since when there has been trouble that no operator could be mailed about. */
  untoldSince: v.nullish(Timestamp, null),
  /** No sweep sends that mail before this. */
  nextTryAt: v.nullish(Timestamp, null),
  /** By kind of the service's trouble. */
  dismissedAt: v.record(v.string(), Timestamp),
});
export type Alerts = v.InferOutput<typeof Alerts>;
