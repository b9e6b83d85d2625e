import type { ServerPorts } from '#ports/server/server-ports.ts';
import type { ClockPort } from '#ports/server/system.ts';
import { addMs } from '../../domain/calendar.ts';
import { trustedTime } from '../../domain/ledger/wrong-clock.ts';

/** Our clock, put right if the provider's time shows it to be wrong. Work that it dates is due when it should be. */
export function trustedClock(clock: ClockPort, providers: Date): ClockPort {
  const ours = clock.billingNow();
  const correctionMs = trustedTime(ours, providers).getTime() - ours.getTime();
  return {
    now: () => addMs(clock.now(), correctionMs),
    billingNow: () => addMs(clock.billingNow(), correctionMs),
  };
}

export const onTrustedClock = async (ports: ServerPorts): Promise<ServerPorts> => ({
  ...ports,
  clock: trustedClock(ports.clock, await ports.payments.fetchTime()),
});
