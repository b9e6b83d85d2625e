import * as v from 'valibot';
import { Timestamp } from '../timestamp.ts';

/** What a computer says about itself. Nobody has checked that it is true. */
export const Computer = v.object({ name: v.string(), system: v.string(), appVersion: v.string() });
export type Computer = v.InferOutput<typeof Computer>;

/** The longest text that each of those fields may hold. */
export const COMPUTER_LIMITS = { name: 100, system: 100, appVersion: 64 } as const;

/** `devices/{deviceId}`: a computer that is signed in. Its token is worth nothing once this is gone. */
export const Device = v.object({
  uid: v.string(),
  ...Computer.entries,
  createdAt: Timestamp,
  /** Its writer's, as the approving session found it. The device ends when that moves on. Format 2 has none. */
  sessionsValidFrom: v.optional(Timestamp),
  /** Spends are not counted here, but in the account's `deviceSpends`. */
  lastUsedAt: Timestamp,
});
export type Device = v.InferOutput<typeof Device>;

/** `device_attempts/{sessionId}`: a computer that asks to be signed in. It never holds a token. */
export const DeviceAttempt = v.object({
  status: v.picklist(['pending', 'approved', 'finished', 'cancelled']),
  codeChallenge: v.string(),
  computer: Computer,
  approvedBy: v.nullable(v.string()),
  /** When the approving session began. If that session is revoked, so is its approval. */
  approverSignedInAt: v.nullable(Timestamp),
  /** Health counts attempts by it. Format 2 has none. */
  createdAt: v.optional(Timestamp),
  /** The deadline for the next step: the approval, and then the finish. */
  expiresAt: Timestamp,
  /** When the sweep deletes it. */
  dueAt: Timestamp,
});
export type DeviceAttempt = v.InferOutput<typeof DeviceAttempt>;

/** `device_lists/{uid}`: the user's devices as of the latest sign-in, so that simultaneous ones count each other. */
export const DeviceList = v.object({ deviceIds: v.array(v.string()) });
