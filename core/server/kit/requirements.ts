import type { Requirement } from '#ports/callable-access.ts';
import { callables, type CallableName } from '#ports/callables.ts';
import { AppError } from '#ports/errors.ts';
import { addMs, MINUTE_MS } from '../../domain/calendar.ts';
import type { User } from './caller.ts';

interface Call {
  user: User;
  input: unknown;
  now: Date;
}

const signedInWithin = ({ signedInAt }: User, minutes: number, now: Date): boolean =>
  now <= addMs(signedInAt, minutes * MINUTE_MS);

function isMet(requirement: Requirement, { user, input, now }: Call): boolean {
  if (requirement.rule === 'recent-sign-in') return signedInWithin(user, requirement.minutes, now);
  return typeof input === 'object' && input !== null && 'uid' in input && input.uid === user.uid;
}

/** A device may call only what its row allows, whatever it sends. */
export function assertOpenToSession(name: CallableName, { deviceId }: User): void {
  if (deviceId === undefined || callables[name].allowsDevices) return;
  throw new AppError('permission-denied', 'The desktop app cannot do this. Please sign in with a browser.');
}

/** Throws unless the caller meets all that the function's row requires. */
export function assertMayCall(name: CallableName, call: Call): void {
  const unmet = callables[name].requires.find((requirement) => !isMet(requirement, call));
  if (!unmet) return;
  const reason = unmet.rule === 'recent-sign-in' ? 'sign-in-again' : undefined;
  throw new AppError('permission-denied', unmet.refusal, { reason });
}
