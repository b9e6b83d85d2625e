import { hash, randomBytes } from 'node:crypto';
import type { ClockPort, IdsPort } from '#ports/server/system.ts';

export const systemClock: ClockPort = { now: () => new Date(), billingNow: () => new Date() };

export const cryptoIds: IdsPort = {
  random: () => randomBytes(16).toString('hex'),
  digest: (text) => hash('sha256', text),
};
